# One function with three entries, and a loop back to its first instruction.
	.text
	.globl first, second, third
	.type first, @function
first:
	dec %rdi
	cmp $45, %rdi
	jg first
	mov %rdi, %rax
	ret
second:
	lea 7(%rdi), %rax
	ret
third:
	lea 9(%rdi), %rax
	ret
	.size first, .-first
	.section .note.GNU-stack, "", @progbits
