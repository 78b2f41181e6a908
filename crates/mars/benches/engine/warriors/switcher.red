;redcode
;name switcher
;assert 1
;strategy Plays a stone or the paper of the duels, and changes over after each loss.
        ldp.ab  #0, result
        ldp.ab  #11, choice
result  sne.ab  #0, #0
        add.ab  #1, choice
        mod.ab  #2, choice
        stp.b   choice, #11
choice  jmz.b   copy, #0
        spl     #0, <-50
loop    mov.i   bomb, @aim
        add.ab  #2348, aim
aim     djn.f   loop, <-34
bomb    dat     >-1, >1
copy    spl     1
        spl     1
        spl     1
head    spl     @0, 2731
        mov.i   }head, >head
second  spl     @0, 1169
        mov.i   }second, >second
        mov.i   shell, >3307
        mov.i   {second, <hop
hop     jmp     @0, 5813
shell   dat     <2667, <5334
