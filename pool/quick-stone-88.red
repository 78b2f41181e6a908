;redcode-88
;name '88 quick stone and imps
;author The House
;strategy Glances at 48 cells and bombs what it finds. Then a stone hunts scanners,
;strategy while a growing imp spiral plays for ties, which the bonus turns into victories.
;assert CORESIZE == 8000

first   equ     258     ;tune 250..450
apart   equ     122     ;tune 100..155
spread  equ     7       ;tune 4..14
volleys equ     6       ;tune 3..9
step    equ     3516    ;tune mod 4
trail   equ     -5482   ;tune -7800..-100
decoy   equ     679     ;tune 100..7900
stoneat equ     3791    ;tune 300..7700
impsat  equ     4049    ;tune 300..7700
arms    equ     2667    ;tune one of 2667 1143
gap     equ     7       ;tune one of 1 2 3 5 6 7 9 10 11

start
row     for     4
pair    for     6
        cmp     found+first+(12*row+2*pair-14)*apart, found+first+(12*row+2*pair-13)*apart
        mov     #first+(12*row+2*pair-14)*apart, found
        rof
        jmn     attack, found
        rof
        jmp     boot

attack  cmp     start-1, @found         ; the empty cell of the pair is not the one
        jmp     volley
        add     #apart, found
volley  mov     bomb, @found
        sub     #spread, found
        mov     bomb, @found
        add     #3*spread, found
found   mov     bomb, 0
        sub     #3*spread+1, found
        djn     volley, #volleys

boot    mov     bomb, tostone+stoneat+gap-1
        mov     stride, toimps+impsat-5
        spl     1
        spl     1                       ; four processes copy four lines each
        mov     <imps, <toimps
        mov     <stone, <tostone
tostone spl     @0, stoneat
toimps  jmp     @0, impsat
stone   dat     #0, #bomb
imps    dat     #0, #imp+1

; The last bomb of the pattern lands on the DJN. The SPL keeps the rest going.
        spl     0, 0
throw   mov     last+gap, last+step
        add     #step, throw
last    djn     throw, <trail
bomb    dat     <-1, <1

; Four additions come before the first jump; after that they alternate.
stride  dat     #arms, #0
        spl     0, 0
        add     stride, launch
launch  djn     imp-4*arms, <decoy
imp     mov     0, arms
        end     start
