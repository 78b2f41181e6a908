;redcode-94
;name Hop scanner
;author The House
;strategy A CMP-scanner with a wide gap. Where two cells differ it stuns one, then moves
;strategy half a step to try the other. Then it clears the core.
;assert CORESIZE == 8000

gap     equ     49      ;tune 15..3999
turns   equ     1200    ;tune 500..2500

        org     start
eyes    dat     gap, 0
kill    dat     <2667, last-gate+2
back    jmp     -1, 0
half    dat     -gap, -gap+1
start   add.f   stride, eyes
        seq.i   *eyes, @eyes
        slt.ab  #last-eyes+1, eyes      ; skip unless it is this code
clock   djn.b   start, #turns
        mov.i   back, @eyes
        mov.i   stride, <eyes
        add.f   half, eyes
        jmn.b   start, clock
stride  spl     #2*gap, 2*gap
wipe    mov.i   kill, >gate
last    djn.f   wipe, >gate

gate    equ     (eyes-3)
