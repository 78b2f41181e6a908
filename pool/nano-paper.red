;redcode-NW
;name Nano paper
;author The House
;strategy Copies itself backwards, starts every partial copy, and throws what it finds.
;assert CORESIZE % 80 == 0

tick    equ     30      ;tune 0..79
step    equ     37      ;tune 0..79
trail   equ     20      ;tune 0..79
from    equ     10      ;tune 0..79
target  equ     50      ;tune 0..79
last    equ     60      ;tune 0..79
way1    equ     <       ;tune one of < > { }
way2    equ     >       ;tune one of < > { }
way3    equ     <       ;tune one of < > { }
way4    equ     {       ;tune one of < > { }
scale   equ     13      ;tune 1..79
; Nothing in core 80; in a larger core it spreads the pointers out.
wide    equ     (CORESIZE/80-1)*scale

        org     start
start   spl     #5, way1 tick           ; the A-field counts the lines down
copy    mov.i   {start, {leap
leap    spl     step+wide, way2 trail
        mov.i   from, way3 target+wide*2
        djn.f   copy, way4 last+wide*3
