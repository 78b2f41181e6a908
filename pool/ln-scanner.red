;redcode-ln
;name Lean scanner
;author The House
;strategy With eight processes nothing can be stunned, so it answers what it sees with a
;strategy short carpet of DAT.
;assert CORESIZE == 8000

step    equ     2234    ;tune mod 1 2 4 5
width   equ     8       ;tune 3..16
lead    equ     4       ;tune 1..8

        org     start
aim     dat     0, 0
attack  add.ab  #lead, aim
        mov.ab  #width, count
carpet  mov.i   last+1, <aim
count   djn.b   carpet, #0
        add.ab  #width-lead, aim
start   add.ab  #step, aim
        jmz.f   start, @aim
        slt.b   aim, #last-aim+width+1  ; skip if it is this code
        jmp     attack
last    jmp     start
