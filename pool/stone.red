;redcode-94
;name Stone
;author The House
;strategy A bomber that keeps splitting, so that it survives a hit, and drags a trail of
;strategy decrements behind it.
;assert CORESIZE == 8000

step    equ     2364    ;tune mod 4
trail   equ     -1200   ;tune -7800..-100
gate    equ     12      ;tune 5..40
away    equ     2000    ;tune 300..7700

        org     start
start   mov.i   bomb, @to               ; move away from the starting place
        for     4
        mov.i   {to, <to
        rof
        jmp     @to
to      dat     bomb, away

; The last bomb of the pattern lands on the DJN. The SPL keeps the rest going.
        spl     #0, <-gate
throw   mov.i   bomb, last+step
        add.ab  #step, throw
last    djn.f   throw, <trail
bomb    dat     >-1, >1
