;redcode-94
;name Dwarf
;author The House
;strategy Drops a DAT on every fourth or fifth cell, in a pattern that misses its own
;strategy loop.
;assert CORESIZE == 8000

step    equ     3044    ;tune mod 4 5
mark    equ     11      ;tune 1..7999

        org     start
; The pattern passes through `aim`, whose place the bomb takes harmlessly.
aim     dat     0, 0
start   add.ab  #step, aim
        mov.i   bomb, @aim
        jmp     start
        dat     0, 0
        dat     0, 0
bomb    dat     <mark, 0
