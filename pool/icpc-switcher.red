;redcode-DN
;name Small switcher
;author The House
;strategy Plays a core clear or a paper, and changes over after each loss. It fits the
;strategy contest's twenty lines.
;assert CORESIZE == 8000

slot    equ     17      ;tune 1..499
step1   equ     1871    ;tune 100..7900
step2   equ     2903    ;tune 100..7900
room    equ     3       ;tune 2..12
gate    equ     (kill-room)

        org     start
kill    dat     <2667, last-gate+2
clear   spl     #0, >gate
wipe    mov.i   kill, >gate
last    djn.f   wipe, >gate

start   ldp.ab  #0, result
        ldp.ab  #slot, choice
result  jmn.b   keep, #0                ; zero is a loss
        add.ab  #4000, choice           ; twice that is zero again
keep    stp.b   choice, #slot
choice  jmn.b   clear, #0

        spl     1
        spl     1
silk    spl     @0, >step1
        mov.i   }silk, >silk
        mov.i   {silk, <leap
leap    djn.f   @0, >step2
