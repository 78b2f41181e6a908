;redcode
;name nano-paper
;assert 1
;strategy Copies itself with two processes at a time.
        spl     1, <17
head    spl     @0, 29
        mov.i   }head, >head
        mov.i   }head, >head
        djn.f   head, {-13
