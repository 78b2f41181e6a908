;redcode-PW
;name Paper or scanner switcher
;author The House
;strategy Plays a paper, which beats nanos. After a few losses it plays a creeping scanner,
;strategy and keeps to that for as long as it does not lose.
;assert CORESIZE == 8000

slot    equ     17      ;tune 1..499
losses  equ     4       ;tune one of 2 4 5
step1   equ     3607    ;tune 100..7900
step2   equ     1838    ;tune 100..7900
step3   equ     1300    ;tune 100..7900
target  equ     7151    ;tune 20..7980
away    equ     3191    ;tune 300..7700
mode    equ     }       ;tune one of > } < {
step    equ     -3590   ;tune mod 10
gap     equ     6       ;tune one of 4 5 6 7 15
phase   equ     2       ;tune 0..3
turns   equ     588     ;tune 400..1700
begin   equ     1958    ;tune 100..7000
home    equ     5000    ;tune 300..7700

        org     start
start   ldp.ab  #0, result
        ldp.ab  #slot, choice
result  jmn.b   choice, #0              ; zero is a loss
        add.ab  #CORESIZE/losses, choice
        stp.b   choice, #slot
choice  sne.ab  #-CORESIZE/losses, #0   ; the next loss brings it back to zero
        jmp     other

paper   spl     1
        spl     1
        spl     1
        mov.i   <twin, {twin            ; a second copy, far away
twin    spl     away, bomb+1
first   spl     @0, >step1
        mov.i   }first, >first
second  spl     @0, >step2
        mov.i   }second, >second
        mov.i   bomb, mode target
        mov.i   {second, <third
third   djn.f   @0, >step3
bomb    dat     <2667, <5334

; The scanner moves away first, and leaves the rest as a decoy.
other   mov.ab  #begin, move+home-11    ; its gate
        for     9
        mov.i   <move, {move
        rof
        add.a   #3, move
move    jmp     home, last+1

kill    dat     <2667, last-gate+2
carpet  mov.i   stun, >gate
        add.f   stun, look
look    seq.i   step-phase+gap, step-phase
        mov.b   look, gate
        djn.b   carpet, #turns
stun    spl     #step, step
wipe    mov.i   kill, >gate
last    djn.f   wipe, >gate

gate    equ     (kill-2)
