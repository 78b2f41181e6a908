;redcode-88
;name '88 paper
;author The House
;strategy Eight processes in step copy the code, start the copy, and bomb before they
;strategy begin again.
;assert CORESIZE == 8000

step    equ     2341    ;tune 100..7900
first   equ     1500    ;tune 100..7900
target  equ     3000    ;tune 20..7980

start   spl     1
        spl     1
        spl     1

from    mov     #8, 0
        mov     <from, <to
to      spl     @0, first
        mov     bomb, <target
        add     #step, to
        jmz     from, from              ; only an undamaged copy goes on
bomb    dat     <2667, <5334
        end     start
