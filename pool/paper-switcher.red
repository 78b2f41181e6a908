;redcode-lp
;name Paper switcher
;author The House
;strategy Plays a bombing paper that moves on. After a few losses it plays one that stays
;strategy and has imps, a better answer to nanos, for as long as that does not lose.
;assert CORESIZE == 8000

slot    equ     17      ;tune 1..499
losses  equ     4       ;tune one of 2 4 5
step1   equ     2184    ;tune 100..7900
step2   equ     3324    ;tune 100..7900
target1 equ     4911    ;tune 20..7980
target2 equ     676     ;tune 20..7980
away    equ     1871    ;tune 300..7700
way1    equ     }       ;tune one of > } < {
way2    equ     >       ;tune one of > } < {
step    equ     2132    ;tune 100..7900
first   equ     3232    ;tune 100..7900
target  equ     7661    ;tune 20..7980

        org     start
start   ldp.ab  #0, result
        ldp.ab  #slot, choice
result  jmn.b   choice, #0              ; zero is a loss
        add.ab  #CORESIZE/losses, choice
        stp.b   choice, #slot
choice  sne.ab  #-CORESIZE/losses, #0   ; the next loss brings it back to zero
        jmp     other

        spl     1
        spl     1
        spl     1
        mov.i   <twin, {twin            ; a second copy, far away
twin    spl     away, silk+8
silk    spl     @0, >step1
        mov.i   }silk, >silk
        mov.i   bomb, way1 target1
        mov.i   bomb, way2 target2
        mov.i   {silk, <leap
leap    djn.f   @0, >step2
bomb    dat     <2667, <5334
        dat     0, 0

other   spl     imps
        spl     1
        spl     1
        spl     1
from    mov.ab  #8, 0
        mov.i   <from, <to
to      spl     @0, first
        mov.i   rock, {target
        add.ab  #step, to
        jmz.b   from, from              ; only an undamaged copy goes on
rock    dat     <2667, <5334
        dat     0, 0

imps    spl     1
        spl     1
        spl     1
        spl     aim                     ; jumps and additions now alternate
launch  jmp     imp
aim     add.a   #2667, launch
        dat     0, 0
imp     mov.i   #1, 2667
