;redcode-DS
;name Small paper
;author The House
;strategy A paper of six lines, which bombs as it spreads.
;assert CORESIZE == 8000

step1   equ     1871    ;tune 100..7900
step2   equ     2903    ;tune 100..7900
target  equ     3311    ;tune 20..7980
mode    equ     }       ;tune one of > } < {

        org     start
start   spl     1
        mov.i   -1, #0                  ; 1, 2, 3, then 6 processes
        spl     1
silk    spl     @0, >step1
        mov.i   }silk, >silk
        mov.i   bomb, mode target
        mov.i   {silk, <leap
leap    djn.f   @0, >step2
bomb    dat     <2667, <5334
