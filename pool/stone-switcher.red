;redcode-PW
;name Paper or stone switcher
;author The House
;strategy Plays a paper, which beats nanos. After a few losses it plays a stone with imps,
;strategy and keeps to that for as long as it does not lose.
;assert CORESIZE == 8000

slot    equ     17      ;tune 1..499
losses  equ     4       ;tune one of 2 4 5
step1   equ     3607    ;tune 100..7900
step2   equ     1838    ;tune 100..7900
step3   equ     1300    ;tune 100..7900
target  equ     7151    ;tune 20..7980
away    equ     3191    ;tune 300..7700
mode    equ     }       ;tune one of > } < {
step    equ     -3148   ;tune mod 4
trail   equ     -6911   ;tune -7800..-100
decoy   equ     3277    ;tune 100..7900
stoneat equ     4664    ;tune 300..7700
impsat  equ     6450    ;tune 300..7700
arms    equ     2667    ;tune one of 2667 1143
gap     equ     6       ;tune one of 1 2 3 5 6 7 9 10 11

        org     start
start   ldp.ab  #0, result
        ldp.ab  #slot, choice
result  jmn.b   choice, #0              ; zero is a loss
        add.ab  #CORESIZE/losses, choice
        stp.b   choice, #slot
choice  sne.ab  #-CORESIZE/losses, #0   ; the next loss brings it back to zero
        jmp     other

paper   spl     1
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

other   mov.i   rock, tostone+stoneat+gap-1
        spl     1
        spl     1                       ; four processes copy four lines each
        mov.i   <toimps, {toimps
        mov.i   <tostone, {tostone
tostone spl     stoneat, rock
toimps  jmp     impsat, imp+1

; The last bomb of the pattern lands on the DJN. The SPL keeps the rest going.
        spl     #0, 0
throw   mov.i   last+gap, last+step
        add.ab  #step, throw
last    djn.f   throw, <trail
rock    dat     >-1, >1

; Four additions come before the first jump; after that they alternate.
        spl     #0, 0
        add.a   #arms, launch
launch  djn.f   imp-4*arms, <decoy
imp     mov.i   #1, arms
