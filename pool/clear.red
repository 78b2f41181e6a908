;redcode-94
;name Core clear
;author The House
;strategy Wipes the core from one end, and works its pointer so hard that imps break on
;strategy it.
;assert CORESIZE == 8000

first   equ     2000    ;tune 30..7900
room    equ     4       ;tune 2..12
mark    equ     2667    ;tune one of 2667 1143 5334 -10 1

        org     start
gate    dat     0, first
        for     room
        dat     0, 0
        rof
bomb    dat     <mark, last-gate+2      ; on the gate, it steps over this code
start   spl     #0, >gate
wipe    mov.i   bomb, >gate
last    djn.f   wipe, >gate
