;redcode-ln
;name Bombing paper
;author The House
;strategy A paper for a hundred processes. Once no split succeeds, each group of eight
;strategy still jumps on to a new copy, and throws two runs of bombs from each.
;assert CORESIZE == 8000

step1   equ     3607    ;tune 100..7900
step2   equ     1838    ;tune 100..7900
target1 equ     7151    ;tune 20..7980
target2 equ     2300    ;tune 20..7980
away    equ     3191    ;tune 300..7700
way1    equ     }       ;tune one of > } < {
way2    equ     <       ;tune one of > } < {
mark    equ     2667    ;tune one of 2667 1143 1 5334

        org     start
start   spl     1
        spl     1
        spl     1
        mov.i   <twin, {twin            ; a second copy, far away
twin    spl     away, silk+8

silk    spl     @0, >step1
        mov.i   }silk, >silk
        mov.i   bomb, way1 target1
        mov.i   bomb, way2 target2
        mov.i   {silk, <leap
leap    djn.f   @0, >step2
bomb    dat     <mark, <2*mark
