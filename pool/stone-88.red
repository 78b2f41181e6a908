;redcode-88
;name '88 stone
;author The House
;strategy A bomber that keeps splitting. It decrements one cell, and throws whatever
;strategy that points at onto another.
;assert CORESIZE == 8000

step    equ     3044    ;tune mod 4
reach   equ     1000    ;tune 25..1975
trail   equ     -1500   ;tune -7800..-100
gate    equ     10      ;tune 5..40

; The last bomb of the pattern lands on the DJN. The SPL keeps the rest going.
start   spl     0, <-gate
throw   mov     <reach*4+3, last+step
        add     stride, throw
last    djn     throw, <trail
        dat     #0, #0
stride  dat     #-step, #step
        end     start
