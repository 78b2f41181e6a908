;redcode
;name scanner
;assert 1
;strategy Compares pairs of cells, then wipes the core from the first difference on.
step    equ     14
gate    dat     307, 300
        dat     0, 0
        dat     0, 0
scan    add.f   stride, gate
        sne.i   *gate, @gate
        djn.f   scan, <-300
stride  spl     #step, step
wipe    mov.i   @which, >gate
        mov.i   @which, >gate
which   djn.b   wipe, {stun
        dat     1, 20
stun    spl     #0, 20
        end     scan
