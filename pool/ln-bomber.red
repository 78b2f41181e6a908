;redcode-ln
;name Lean bomber
;author The House
;strategy Throws three DAT bombs every five cycles, then clears the core and guards
;strategy against imps.
;assert CORESIZE == 8000

step    equ     1215    ;tune 1..7999
reach   equ     2000    ;tune 100..7900
hop     equ     40      ;tune 8..7990
turns   equ     400     ;tune 100..1200
room    equ     3       ;tune 2..9
gate    equ     (kill-room)

        org     start
kill    dat     <2667, last-gate+2      ; on the gate, it steps over this code
bomb    dat     >-1, hop
start   add.f   stride, aim
        mov.i   bomb, *aim
        mov.i   bomb, @aim
aim     mov.i   reach, @0               ; from the first bomb to a hop past the second
        djn.b   start, #turns
stride  spl     #step, step
wipe    mov.i   kill, >gate
last    djn.f   wipe, >gate
