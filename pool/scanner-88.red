;redcode-88
;name '88 carpet scanner
;author The House
;strategy A CMP-scanner with a small gap. It covers what it finds with SPL, and then
;strategy clears the core backwards.
;assert CORESIZE == 8000

step    equ     2230    ;tune mod 4 5 8 10
gap     equ     12      ;tune 5..18
turns   equ     900     ;tune 400..2000

start   add     stride, look
look    cmp     -gap, 0
        slt     #kill-look+gap+1, look  ; skip unless it is this code
clock   djn     start, #turns
        mov     #gap, count
carpet  mov     stun, <look
count   djn     carpet, #0
        add     #gap, look
        jmn     start, clock
stun    spl     0, <start-9
        mov     kill, <kill
stride  dat     #step, #step
kill    dat     <-20, #start
        end     start
