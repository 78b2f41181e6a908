;redcode-NW
;name Nano stone
;author The House
;strategy Splits for ever, and throws whatever it finds in a stepping pattern.
;assert CORESIZE % 80 == 0

step    equ     27      ;tune 0..79
back    equ     13      ;tune 0..79
from    equ     10      ;tune 0..79
target  equ     50      ;tune 0..79
second  equ     33      ;tune 0..79
trail   equ     60      ;tune 0..79
way1    equ     <       ;tune one of < > { }
way2    equ     >       ;tune one of < > { }
way3    equ     <       ;tune one of < > { }
scale   equ     13      ;tune 1..79
; Nothing in core 80; in a larger core it spreads the pointers out.
wide    equ     (CORESIZE/80-1)*scale

        org     start
start   spl     #back+wide, way1 step+wide*2 ; also the two steps
throw   mov.i   <from, target
        add.f   start, throw
        mov.i   from, way2 second+wide*3
        djn.f   throw, way3 trail+wide*4
