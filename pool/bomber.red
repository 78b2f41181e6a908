;redcode-94
;name Stun bomber
;author The House
;strategy Throws three SPL bombs every five cycles, then clears the core with SPL and
;strategy with DAT.
;assert CORESIZE == 8000

step    equ     1215    ;tune 1..7999
reach   equ     2000    ;tune 100..7900
hop     equ     40      ;tune 8..400
turns   equ     200     ;tune 60..500
trail   equ     -900    ;tune -7800..-100

        org     start
gate    dat     stun-gate, last-gate+2  ; which bomb, and where
        dat     0, 0
kill    dat     kill-gate, last-gate+2
bomb    spl     #0, hop
stride  dat     step, step
start   add.f   stride, aim
        mov.i   bomb, *aim
        mov.i   bomb, @aim
aim     mov.i   reach, @0               ; from the first bomb to a hop past the second
        djn.b   start, #turns
; Each bomb that lands on the gate chooses the next, and steps over this code.
stun    spl     #kill-gate, last-gate+2
wipe    mov.i   *gate, >gate
last    djn.f   wipe, <trail
