;redcode-94
;name Swarm paper
;author The House
;strategy An answer to fifteen nanos at once. No copy moves on: each stays to bomb and
;strategy to breed, for as long as its first line is whole, until the last nano is hit.
;assert CORESIZE == 8000

step    equ     2869    ;tune 100..7900
shift   equ     47      ;tune 8..990
target  equ     3121    ;tune 20..7980
stride  equ     411     ;tune 1..990
way     equ     }       ;tune one of > } < {

        org     start
start   spl     1
        spl     1
        spl     1
home    spl     @0, step
        mov.i   }home, >home
throw   mov.i   bomb, way target
        add.ab  #stride, throw
        add.f   back, home
        jmz.a   home, home
back    dat     -1, shift               ; eight of these undo the copy's steps
bomb    dat     <2667, <5334
