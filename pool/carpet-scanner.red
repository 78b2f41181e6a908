;redcode-94
;name Carpet scanner
;author The House
;strategy A CMP-scanner with a small gap. Where two cells differ, it covers them and all
;strategy between with SPL. Then it clears the core.
;assert CORESIZE == 8000

step    equ     2230    ;tune mod 4 5 8 10
gap     equ     12      ;tune 5..18
turns   equ     900     ;tune 400..2000

        org     start
eyes    dat     gap, 0
kill    dat     <2667, last-gate+2
start   add.f   stun, eyes
        seq.i   *eyes, @eyes
        slt.a   #last-eyes+gap, eyes    ; skip unless it is this code
clock   djn.b   start, #turns
        add.ab  #gap+1, eyes
        mov.ab  #gap+1, count
carpet  mov.i   stun, <eyes
count   djn.b   carpet, #0
        jmn.b   start, clock
stun    spl     #step, step
wipe    mov.i   kill, >gate
last    djn.f   wipe, >gate

gate    equ     (eyes-3)
