;redcode-94
;name Paper
;author The House
;strategy Eight processes in step copy the code and start each copy before it is
;strategy written. Every copy also throws bombs that break imps.
;assert CORESIZE == 8000

step1   equ     1871    ;tune 100..7900
step2   equ     2903    ;tune 100..7900
step3   equ     5407    ;tune 100..7900
target  equ     3311    ;tune 20..7980
away    equ     3800    ;tune 300..7700
mode    equ     >       ;tune one of > } < {

        org     start
start   spl     1
        spl     1
        spl     1
        mov.i   <twin, {twin            ; a second copy, far away
twin    spl     away, bomb+1

first   spl     @0, >step1
        mov.i   }first, >first
second  spl     @0, >step2
        mov.i   }second, >second
        mov.i   bomb, mode target
        mov.i   {second, <third
third   djn.f   @0, >step3
bomb    dat     <2667, <5334
