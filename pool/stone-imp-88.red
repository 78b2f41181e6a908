;redcode-88
;name '88 stone and imps
;author The House
;strategy Starts a spiral of imps, then moves a stone away from them and bombs.
;assert CORESIZE == 8000

step    equ     3044    ;tune mod 4
trail   equ     -1500   ;tune -7800..-100
away    equ     3000    ;tune 300..7700
arms    equ     2667    ;tune one of 2667 1143
doubles equ     3       ;tune 3..4

start   mov     bomb, @to
        for     4
        mov     <from, <to
        rof
        spl     @to
        for     doubles
        spl     1
        rof
        spl     aim                     ; jumps and additions now alternate
launch  jmp     @0, imp
aim     add     #arms, launch
to      dat     #0, #away
from    dat     #0, #bomb

        spl     0, <-12
throw   mov     bomb, last+step
        add     #step, throw
last    djn     throw, <trail
bomb    dat     <-1, <1

imp     mov     0, arms
        end     start
