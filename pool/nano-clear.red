;redcode-NW
;name Nano clear
;author The House
;strategy Splits for ever, and wipes the core from three places at once.
;assert CORESIZE % 80 == 0

first   equ     70      ;tune 0..79
tick    equ     30      ;tune 0..79
from    equ     10      ;tune 0..79
second  equ     50      ;tune 0..79
third   equ     60      ;tune 0..79
trail   equ     40      ;tune 0..79
way2    equ     <       ;tune one of < > { }
way3    equ     >       ;tune one of < > { }
way4    equ     <       ;tune one of < > { }
scale   equ     13      ;tune 1..79
; Nothing in core 80; in a larger core it spreads the pointers out.
wide    equ     (CORESIZE/80-1)*scale

        org     start
start   spl     #first-wide, <tick
wipe    mov.i   from, {start
        mov.i   from, way2 second+wide*2
        mov.i   from, way3 third+wide*3
        djn.f   wipe, way4 trail+wide*4
