;redcode-94
;name Imp paper
;author The House
;strategy A paper whose copies each start an imp spiral. It seldom loses.
;assert CORESIZE == 8000

step1   equ     2211    ;tune 100..7900
step2   equ     3541    ;tune 100..7900
target  equ     1700    ;tune 20..7980
trail   equ     4100    ;tune 20..7980
away    equ     3800    ;tune 300..7700
arms    equ     2667    ;tune one of 2667 1143

        org     start
start   spl     1
        spl     1
        spl     1
        mov.i   <twin, {twin            ; a second copy, far away
twin    spl     away, imp+1

first   spl     @0, >step1
        mov.i   }first, >first
second  spl     @0, >step2
        mov.i   }second, >second
; Eight additions come before the first jump; after that they alternate.
        spl     #0, <target
        add.a   #arms, launch
launch  djn.f   imp-8*arms, <trail
imp     mov.i   #target, arms
