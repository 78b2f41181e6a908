;redcode-PW
;name Switcher
;author The House
;strategy Plays a paper or a core clear, and changes over after each loss.
;assert CORESIZE == 8000

slot    equ     17      ;tune 1..499
step1   equ     1871    ;tune 100..7900
step2   equ     2903    ;tune 100..7900
target  equ     3311    ;tune 20..7980
first   equ     2000    ;tune 100..7900

        org     start
gate    dat     0, first
        dat     0, 0
        dat     0, 0
kill    dat     <2667, last-gate+2
clear   spl     #0, >gate
wipe    mov.i   kill, >gate
last    djn.f   wipe, >gate

start   ldp.ab  #0, result
        ldp.ab  #slot, choice
result  jmn.b   keep, #0                ; zero is a loss
        add.ab  #1, choice
keep    mod.ab  #2, choice
        stp.b   choice, #slot
choice  jmn.b   clear, #0

        spl     1
        mov.i   -1, #0                  ; 1, 2, 3, then 6 processes
        spl     1
silk    spl     @0, >step1
        mov.i   }silk, >silk
        mov.i   bomb, }target
        mov.i   {silk, <leap
leap    djn.f   @0, >step2
bomb    dat     <2667, <5334
