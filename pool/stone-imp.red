;redcode-94
;name Stone and imps
;author The House
;strategy A stone hunts scanners while a growing imp spiral holds papers to a tie.
;assert CORESIZE == 8000

step    equ     2364    ;tune mod 4
trail   equ     -1200   ;tune -7800..-100
decoy   equ     3000    ;tune 100..7900
stoneat equ     2000    ;tune 300..7700
impsat  equ     5000    ;tune 300..7700
arms    equ     2667    ;tune one of 2667 1143
gap     equ     5       ;tune one of 1 2 3 5 6 7 9 10 11

        org     start
start   mov.i   bomb, tostone+stoneat+gap-1
        spl     1
        spl     1                       ; four processes copy four lines each
        mov.i   <toimps, {toimps
        mov.i   <tostone, {tostone
tostone spl     stoneat, bomb
toimps  jmp     impsat, imp+1

; The last bomb of the pattern lands on the DJN. The SPL keeps the rest going.
        spl     #0, 0
throw   mov.i   last+gap, last+step
        add.ab  #step, throw
last    djn.f   throw, <trail
bomb    dat     >-1, >1

; Four additions come before the first jump; after that they alternate.
        spl     #0, 0
        add.a   #arms, launch
launch  djn.f   imp-4*arms, <decoy
imp     mov.i   #1, arms
