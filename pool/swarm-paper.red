;redcode-DS
;name Swarm paper and imps
;author The House
;strategy An answer to fifteen nanos at once. No copy moves on: each whole one stays to
;strategy bomb until the last nano is hit, and a spiral turns losses into ties.
;assert CORESIZE == 8000

step    equ     2132    ;tune 100..7900
first   equ     3232    ;tune 100..7900
target  equ     7661    ;tune 20..7980
way     equ     <       ;tune one of > } < {
arms    equ     2667    ;tune one of 2667 1143
doubles equ     4       ;tune 3..5
room    equ     20      ;tune 5..70

        org     start
start   spl     imps
        spl     1
        spl     1
        spl     1
from    mov.ab  #8, 0
        mov.i   <from, <to
to      spl     @0, first
        mov.i   bomb, way target
        add.ab  #step, to
        jmz.b   from, from              ; only an undamaged copy goes on
bomb    dat     <2667, <5334

        for     room
        dat     0, 0
        rof
imps    spl     1
        for     doubles-1
        spl     1
        rof
        spl     aim                     ; jumps and additions now alternate
launch  jmp     imp
aim     add.a   #arms, launch
        dat     0, 0
imp     mov.i   #1, arms
