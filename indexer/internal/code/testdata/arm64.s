// Each kind of branch, and instructions whose encodings lie near them.
	.arch armv9.6-a+cmpbr+pauth-lr+hbc
start:
	bti c
	paciasp
	nop
	yield
	b start
	b end
	bl start
	bl end
	b.eq start
	b.gt end
	b.al end
	bc.ne start
	cbz w0, start
	cbnz x30, end
	tbz w1, #3, start
	tbnz x1, #63, end
	cbgt w1, w2, start
	cbeq x1, #5, end
	br x16
	braa x1, x2
	brabz x1
	blr x8
	blraa x1, x2
	blraaz x1
	ret
	ret x1
	retaa
	retaasppc start
	eret
	brk #1
	hlt #0
	udf #0
	svc #0
	dmb ish
	mrs x0, tpidr_el0
	adr x0, start
	adrp x0, start
	ldr x0, end
	ldr q0, [x0, #16]
	stp x29, x30, [sp, #-16]!
	add x0, x0, #1
	tbl v0.16b, {v1.16b}, v2.16b
end:
	ret
