# One instruction of each shape. The x86asm package gets several of them wrong.
start:
	endbr64
	vzeroupper
	ret
	vzeroall
	ret $8
	rep ret
	lretq
	iretq
	nop
	xchg %ax, %ax
	nopl (%rax)
	nopw %cs:0x100(%rax,%rax)
	.byte 0x41, 0x90
	pause
	int3
	int $0x80
	ud2
	ud1 2(%eax), %eax
	hlt
	syscall
	call start
	.byte 0x66, 0x66, 0x48, 0xe8, 0, 0, 0, 0
	addr32 call end
	call *%r11
	call *8(%rip)
	jmp start
	jmp end
	notrack jmp *(%rdx,%rax,8)
	jmp *0x402000(,%rax,8)
	je start
	jg end
1:	loop 1b
	jrcxz 1b
	xbegin end
	xabort $1
	push $1
	push $0x1000
	pushq (%rax)
	popq 8(%rsp)
	enter $16, $0
	incl (%rbp)
	add $0x1234, %ax
	add $0x12345678, %rax
	addw $0x1234, (%r12)
	imul $1000, 4(%r13), %ecx
	mov $1, %al
	mov $1, %cx
	mov $1, %ecx
	movabs $0x123456789a, %rcx
	movabs 0x123456789a, %eax
	movl $7, 0x100(%rip)
	mov %fs:0x28, %rax
	mov %cr3, %rax
	testb $1, (%rdi)
	testw $0x100, (%rdi)
	testq $0x100, 0x200(%rdi)
	notl (%rdi)
	lock cmpxchg16b (%rdi)
	rep stosb
	fldt 16(%rsp)
	shld $3, %eax, %ebx
	bt $3, %eax
	bswap %r9
	pshufd $1, %xmm0, %xmm1
	pshufb (%rax), %xmm1
	palignr $4, 16(%rip), %xmm1
	extrq $1, $2, %xmm0
	insertq $1, $2, %xmm1, %xmm0
	pfadd %mm1, %mm0
	adcx %rax, %rbx
	adox (%rax), %rbx
	rdseed %eax
	rdpkru
	mulx %rax, %rbx, %rcx
	rorx $5, %eax, %ebx
	vaddps 32(%rip), %ymm1, %ymm2
	vpsrld $3, %ymm1, %ymm2
	vcmpltps %ymm9, %ymm10, %ymm11
	vfmaddsd %xmm0, (%rax), %xmm2, %xmm3
	vprotd $3, %xmm1, %xmm2
	vfrczps %xmm1, %xmm2
	bextr $0x404, %eax, %ebx
	kmovq %k1, %rax
	vpternlogd $0x96, 64(%rax), %zmm1, %zmm2{%k1}
	vcvttps2udq %zmm1, %zmm2
	vaddph %zmm1, %zmm2, %zmm3
	vfmadd132ph %zmm1, %zmm2, %zmm3
	mov $0x123456789a, %r16
	imul %r17, %r18
	call *%r20
	add $1000, %r17, %r18
	add $1000, %cx, %dx
	shld $3, %r17, %r18, %r19
	push2 %r16, %r17
	jmpabs $0x123456789a
	urdmsr $1, %rax
	.fill 130, 1, 0xcc
end:
