;redcode-94
;name Vampire
;author The House
;strategy Scatters jumps into a pit, where the enemy's processes split until it can
;strategy hardly move. Then it clears the core, pit last.
;assert CORESIZE == 8000

step    equ     2365    ;tune mod 2 4 5
turns   equ     500     ;tune 150..900
phase   equ     4       ;tune -8..8

        org     start
pit     spl     #0, 0
        spl     pit
        jmp     pit
gate    dat     0, last-gate+2
fang    jmp     pit-phase, phase        ; wherever B puts it, A leads back
kill    dat     <2667, last-gate+2
start   add.f   stride, fang
        mov.i   fang, @fang
        djn.b   start, #turns
stride  spl     #-step, step
wipe    mov.i   kill, >gate
last    djn.f   wipe, >gate
