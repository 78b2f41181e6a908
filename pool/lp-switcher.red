;redcode-lp
;name Lean switcher
;author The House
;strategy Plays a bomber or a paper that needs only one process, and changes over after
;strategy each loss.
;assert CORESIZE == 8000

slot    equ     17      ;tune 1..499
step    equ     2365    ;tune mod 2 4 5
turns   equ     600     ;tune 200..1600
leap    equ     2341    ;tune 100..7900
first   equ     1500    ;tune 100..7900
gate    equ     (kill-4)

        org     start
kill    dat     <2667, last-gate+2      ; on the gate, it steps over this code
bomber  add.f   stride, throw
throw   mov.i   kill, step
        djn.b   bomber, #turns
stride  spl     #0, step
wipe    mov.i   kill, >gate
last    djn.f   wipe, >gate

start   ldp.ab  #0, result
        ldp.ab  #slot, choice
result  jmn.b   keep, #0                ; zero is a loss
        add.ab  #4000, choice           ; twice that is zero again
keep    stp.b   choice, #slot
choice  jmz.b   bomber, #0

place   nop     0, first                ; A counts the lines, B is where they go
paper   add.f   size, place
copy    mov.i   {place, <place
        jmn.a   copy, place
        spl     @place
        jmp     paper
size    dat     size+1-place, leap
