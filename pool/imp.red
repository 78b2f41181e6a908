;redcode-94
;name Imp and gate
;author The House
;strategy Sends an imp walking through the core, and stays home to decrement the cell
;strategy that an enemy imp must cross.
;assert CORESIZE == 8000

gate    equ     9       ;tune 3..60
mark    equ     1204    ;tune 1..7999
away    equ     3000    ;tune 300..7700

        org     start
start   mov.i   imp, imp+away
        spl     imp+away
        jmp     #0, <start-gate
imp     mov.i   #mark, 1                ; the A-field is free
