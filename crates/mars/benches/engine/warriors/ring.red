;redcode
;name ring
;assert 1
;strategy Launches an imp spiral of three points, then guards a gate.
third   equ     2667
        spl     guard
        spl     1
        spl     1
        spl     1
        spl     2
launch  jmp     imp
        add.a   #third, launch
        dat     0, 0
guard   spl     #0, <-20
        djn.f   guard, <-21
imp     mov.i   #0, third
