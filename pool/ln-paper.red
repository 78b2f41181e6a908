;redcode-ln
;name Lean paper
;author The House
;strategy One process is enough to copy it, so each of the eight can live in a copy of
;strategy its own.
;assert CORESIZE == 8000

step    equ     2341    ;tune 100..7900
first   equ     1500    ;tune 100..7900
hop     equ     3000    ;tune 20..7980
throws  equ     2       ;tune 1..6

        org     start
place   nop     0, first                ; A counts the lines, B is where they go
start   add.f   stride, place
copy    mov.i   {place, <place
        jmn.a   copy, place
        spl     @place
turn    for     throws
        mov.i   stride, <hop*turn
        rof
        jmp     start
stride  dat     stride+1-place, step
