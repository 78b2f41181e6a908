;redcode-94
;name Creeping scanner
;author The House
;strategy Lays a carpet of SPL while it scans, and moves the carpet to whatever it last
;strategy saw. Then it clears the core.
;assert CORESIZE == 8000

; A step of mod 10 keeps the carpet from starting on the lower lines. From above
; it meets the gate first, and is thrown elsewhere.
step    equ     2930    ;tune mod 10
gap     equ     5       ;tune one of 4 5 6 7 15
phase   equ     0       ;tune 0..3
turns   equ     800     ;tune 400..1700
first   equ     3000    ;tune 100..7000
room    equ     2       ;tune 0..4

        org     start
gate    dat     0, first
        for     room
        dat     0, 0
        rof
kill    dat     <2667, last-gate+2
carpet  mov.i   stun, >gate
        add.f   stun, start
start   seq.i   step-phase+gap, step-phase
        mov.b   start, gate
        djn.b   carpet, #turns
stun    spl     #step, step
wipe    mov.i   kill, >gate
last    djn.f   wipe, >gate
