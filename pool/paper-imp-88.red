;redcode-88
;name '88 paper and imps
;author The House
;strategy A paper that outlasts a swarm of nanos, and a spiral that turns its losses into
;strategy ties.
;assert CORESIZE == 8000

step    equ     2869    ;tune 100..7900
first   equ     4105    ;tune 100..7900
target  equ     3121    ;tune 20..7980
arms    equ     2667    ;tune one of 2667 1143
doubles equ     3       ;tune 2..4

start   spl     imps
        spl     1
        spl     1
        spl     1
from    mov     #8, 0
        mov     <from, <to
to      spl     @0, first
        mov     bomb, <target
        add     #step, to
        jmz     from, from              ; only an undamaged copy goes on
bomb    dat     <2667, <5334

        for     20
        dat     #0, #0
        rof
imps    spl     1
        for     doubles
        spl     1
        rof
        spl     aim                     ; jumps and additions now alternate
launch  jmp     @0, imp
aim     add     #arms, launch
        dat     #0, #0
imp     mov     0, arms
        end     start
