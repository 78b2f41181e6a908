;redcode-lp
;name Lean switcher
;author The House
;strategy Plays a dwarf or a ring of imps, and changes over after each loss.
;assert CORESIZE == 8000

slot    equ     17      ;tune 1..499
step    equ     3044    ;tune mod 4 5

        org     start
start   ldp.ab  #0, result
        ldp.ab  #slot, choice
result  jmn.b   keep, #0                ; zero is a loss
        add.ab  #1, choice
keep    mod.ab  #2, choice
        stp.b   choice, #slot
choice  jmn.b   imp, #0
dwarf   add.ab  #step, throw
throw   mov.i   last+1, 2
last    jmp     dwarf
        dat     0, 0
imp     mov.i   #0, 1
