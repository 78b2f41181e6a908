;redcode-PW
;name Three-way switcher
;author The House
;strategy Plays a paper, a one-shot or a stone, and moves on to the next after each
;strategy loss.
;assert CORESIZE == 8000

slot    equ     211     ;tune 1..499
step1   equ     1871    ;tune 100..7900
step2   equ     2903    ;tune 100..7900
target  equ     3311    ;tune 20..7980
step    equ     3050    ;tune 1..7999
gap     equ     8       ;tune 4..16
first   equ     300     ;tune 100..7900
trail   equ     -2000   ;tune -7800..-100
pace    equ     2364    ;tune mod 4
away    equ     4000    ;tune 300..7700

        org     start
start   ldp.ab  #0, result
        ldp.a   #slot, choice
result  sne.ab  #0, #0                  ; zero is a loss
        add.a   #1, choice
        mod.a   #3, choice
        stp.ab  choice, #slot
        add.a   #1, choice
choice  jmp     0
        jmp     paper
        jmp     shot

; The stone and the one-shot move away first, and leave the rest as a decoy.
        for     5
        mov.i   <tostone, {tostone
        rof
tostone jmp     away, stone+5

shot    mov.i   <toshot, {toshot
        for     9
        mov.i   <toshot, {toshot
        rof
        add.a   #look-gate, toshot
toshot  jmp     away, last+1

paper   spl     1
        mov.i   -1, #0                  ; 1, 2, 3, then 6 processes
        spl     1
silk    spl     @0, >step1
        mov.i   }silk, >silk
        mov.i   bomb, }target
        mov.i   {silk, <leap
leap    djn.f   @0, >step2
bomb    dat     <2667, <5334

stone   spl     #0, 0
throw   mov.i   stone+4, loop+pace
        add.ab  #pace, throw
loop    djn.f   throw, <trail
        dat     >-1, >1

gate    dat     stun-gate, 0            ; which bomb, and where
stride  dat     step, step
kill    dat     kill-gate, last-gate+2
next    add.f   stride, look
look    sne.i   first+gap, first
        jmp     next
        mov.b   look, gate
stun    spl     #kill-gate, last-gate+2
wipe    mov.i   *gate, >gate
last    djn.f   wipe, <trail
