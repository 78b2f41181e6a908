;redcode-94
;name One-shot
;author The House
;strategy Scans four cells in five cycles until it first sees something. From there it
;strategy clears the core twice with SPL, then with DAT.
;assert CORESIZE == 8000

step    equ     3050    ;tune 1..7999
gap     equ     8       ;tune 4..16
first   equ     300     ;tune 100..7900
decoy   equ     -500    ;tune -7800..-100
trail   equ     -2000   ;tune -7800..-100
room    equ     2       ;tune 0..5

        org     start
gate    dat     first+gap, first
        for     room
        dat     0, 0
        rof
; Each bomb that lands on the gate chooses the next, and steps over this code.
kill    dat     kill-gate, last-gate+2
again   spl     #kill-gate, last-gate+2
stun    spl     #again-gate, last-gate+2
wipe    mov.i   *gate, >gate
        mov.i   *gate, >gate
last    djn.f   wipe, <trail

stride  dat     step, step
next    add.f   stride, gate
start   sne.i   *gate, @gate
        add.f   stride, gate
        sne.i   *gate, @gate
        djn.f   next, <decoy
        mov.a   #stun-gate, gate
        jmp     stun, <gate
