# Symbols as hand-written assembly has them.
	.section .note.GNU-stack, "", @progbits
	.text
	.globl	outer, inner_entry, unsized, untyped
	.type	outer, @function
outer:	nop
	nop
inner_entry:
	nop
	.type	nested, @function
nested:	nop
	nop
	.size	nested, 2
	ret
	.size	outer, 6
	int3
	int3
	.type	unsized, @function
unsized:
	nop
loop:	nop
	ret
untyped:
	nop
	ret
