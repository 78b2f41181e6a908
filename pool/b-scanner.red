;redcode-94
;name B-scanner
;author The House
;strategy Looks for B-fields that are not zero, stuns what it finds with SPL and JMP,
;strategy and then clears the core.
;assert CORESIZE == 8000

step    equ     2234    ;tune mod 2 4 5
; It stops once it has seen its own code so often.
sights  equ     4       ;tune 1..12
room    equ     0       ;tune 0..3

        org     start
aim     dat     0, 0
        for     room
        dat     0, 0
        rof
kill    dat     <2667, last-gate+2
back    jmp     -1, 0
attack  mov.i   stun, >aim
        mov.i   back, @aim
start   add.ab  #step, aim
        jmz.b   start, @aim
        slt.b   aim, #last-aim+2        ; skip if it is this code
        jmp     attack, <aim
        djn.b   start, #sights
stun    spl     0, 0
wipe    mov.i   kill, >gate
last    djn.f   wipe, >gate

gate    equ     (aim-2)
