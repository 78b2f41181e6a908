;redcode-lp
;name Paper or stone switcher
;author The House
;strategy Plays a paper or a stone with imps, and changes over after two losses without a
;strategy win between them. A round with over two survivors means nanos, and so the paper.
;assert CORESIZE == 8000

slot    equ     17      ;tune 1..499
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
; An even state is a sure choice, and the odd one after it is the same after one loss.
start   ldp.ab  #0, result
        ldp.ab  #slot, state
result  jmn.b   alive, #0               ; zero is a loss
        add.ab  #1, state
        mod.ab  #4, state
keep    stp.b   state, #slot
state   slt.ab  #1, #0
        jmp     paper
        jmp     other
alive   djn.b   tie, result             ; one is a win
        div.ab  #2, state
        mul.ab  #2, state
        jmp     keep
tie     djn.b   swarm, result           ; more than two survivors are nanos
        jmp     state
swarm   stp.ab  #0, #slot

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

; The last rock of the pattern lands on the DJN. The SPL keeps the rest going.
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
