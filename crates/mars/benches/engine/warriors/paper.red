;redcode
;name paper
;assert 1
;strategy Eight processes copy the code, run the copy, and throw a bomb on the way.
        spl     1
        spl     1
        spl     1
head    spl     @0, 2731
        mov.i   }head, >head
second  spl     @0, 1169
        mov.i   }second, >second
        mov.i   bomb, >3307
        mov.i   {second, <hop
hop     jmp     @0, 5813
bomb    dat     <2667, <5334
