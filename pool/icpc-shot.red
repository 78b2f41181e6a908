;redcode-DS
;name Small one-shot
;author The House
;strategy Compares pairs of cells until it first sees something, and from there wipes
;strategy the core with SPL, then with DAT.
;assert CORESIZE == 8000

step    equ     3050    ;tune 1..7999
gap     equ     8       ;tune 4..16
first   equ     300     ;tune 100..7900
decoy   equ     -500    ;tune -7800..-100
trail   equ     -2000   ;tune -7800..-100

        org     start
gate    dat     stun-gate, 0            ; which bomb, and where
stride  dat     step, step
kill    dat     kill-gate, last-gate+2
next    add.f   stride, start
start   sne.i   first+gap, first
        djn.f   next, <decoy
        mov.b   start, gate
stun    spl     #kill-gate, last-gate+2
wipe    mov.i   *gate, >gate
        mov.i   *gate, >gate
last    djn.f   wipe, <trail
