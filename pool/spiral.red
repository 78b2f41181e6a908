;redcode-94
;name Imp spiral
;author The House
;strategy Launches 8 to 32 imps as one spiral, which dies only if all its arms are
;strategy broken at once.
;assert CORESIZE == 8000

; Each of these steps, times its number of arms, is 1.
step    equ     2667    ;tune one of 2667 1143
doubles equ     4       ;tune 3..5
mark    equ     77      ;tune 1..7999
decoy   equ     2500    ;tune 200..1500

        org     start
start   nop     <-decoy
turn    for     doubles
        spl     1, <decoy*turn
        rof
        spl     aim                     ; jumps and additions now alternate
launch  jmp     imp
aim     add.a   #step, launch
        dat     0, 0
imp     mov.i   #mark, step
