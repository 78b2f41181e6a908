;redcode
;name nano-clear
;assert 1
;strategy Sweeps the core backwards with copies of its own SPL.
        spl     #-11, <31
loop    mov.i   -1, {-1
        mov.i   <23, {-2
        mov.i   }37, <-3
        djn.f   loop, <-9
