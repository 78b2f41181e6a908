;redcode-94
;name Stone and paper
;author The House
;strategy A stone hunts scanners while a small paper outgrows other stones.
;assert CORESIZE == 8000

step    equ     2364    ;tune mod 4
trail   equ     -1200   ;tune -7800..-100
stoneat equ     2000    ;tune 300..7700
paperat equ     5000    ;tune 300..7700
step1   equ     1871    ;tune 100..7900
step2   equ     2903    ;tune 100..7900
gap     equ     5       ;tune one of 1 2 3 5 6 7 9 10 11

        org     start
start   mov.i   bomb, tostone+stoneat+gap-1
        spl     1
        spl     1                       ; four processes copy four lines each
        mov.i   <topaper, {topaper
        mov.i   <tostone, {tostone
tostone spl     stoneat, bomb
topaper jmp     paperat, second+1

        spl     #0, 0
throw   mov.i   last+gap, last+step
        add.ab  #step, throw
last    djn.f   throw, <trail
bomb    dat     >-1, >1

first   spl     @0, >step1
        mov.i   }first, >first
        mov.i   {first, <second
second  djn.f   @0, >step2
