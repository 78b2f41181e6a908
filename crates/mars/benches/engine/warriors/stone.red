;redcode
;name stone
;assert 1
;strategy Bombs every fourth cell and decrements others, with a growing crowd of processes.
step    equ     3412
        spl     #0, <-40
loop    mov.i   bomb, @aim
        add.ab  #step, aim
aim     djn.f   loop, <-26
        dat     0, 0
bomb    dat     >-1, >1
