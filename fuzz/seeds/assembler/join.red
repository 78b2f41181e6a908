;redcode-94
;name N
;author A
pin 1-1
mov 0, \
1
;password p
