;redcode-94
;name N
;author A
õ;strategy s
õ;password p
x equ 1õ+1õ
i for 2
a&i dat x, \
 i
;kill N
rof
end
