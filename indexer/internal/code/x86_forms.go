package code

// What follows each opcode in 64-bit mode, sixteen opcodes a row:
//
//	.  nothing             m  ModRM                     x  invalid
//	b  8-bit immediate     B  ModRM and b               p  legacy prefix
//	z  16 or 32 bits       Z  ModRM and z               r  REX prefix
//	w  16 bits             D  ModRM and 32 bits         +  escape to another map
//	v  16, 32 or 64 bits   g  ModRM, and b or z for TEST
//	e  24 bits             j  8-bit branch distance
//	o  an address          J  32-bit branch distance
//
// The tables stand in for x/arch's x86asm, which rejects or misjudges the length of 0.14% of the
// instructions in glibc and 2.6% of those in libstdc++, among them endbr64 and vzeroupper.
const (
	oneByteForms = "" +
		"mmmmbzxxmmmmbzx+" + // 00
		"mmmmbzxxmmmmbzxx" + // 10
		"mmmmbzpxmmmmbzpx" + // 20
		"mmmmbzpxmmmmbzpx" + // 30
		"rrrrrrrrrrrrrrrr" + // 40
		"................" + // 50
		"xx+mppppzZbB...." + // 60
		"jjjjjjjjjjjjjjjj" + // 70
		"BZxBmmmmmmmmmmm+" + // 80
		"..........x....." + // 90
		"oooo....bz......" + // a0
		"bbbbbbbbvvvvvvvv" + // b0
		"BBw.++BZe.w..bx." + // c0
		"mmmmx+x.mmmmmmmm" + // d0
		"jjjjbbbbJJxj...." + // e0
		"p.pp..gg......mm" //   f0
	twoByteForms = "" +
		"mmmmx.....x.xm.B" + // 0f 00
		"mmmmmmmmmmmmmmmm" + // 0f 10
		"bbbbxxxxmmmmmmmm" + // 0f 20
		"......x.+x+xxxxx" + // 0f 30
		"mmmmmmmmmmmmmmmm" + // 0f 40
		"mmmmmmmmmmmmmmmm" + // 0f 50
		"mmmmmmmmmmmmmmmm" + // 0f 60
		"BBBBmmm.mmxxmmmm" + // 0f 70
		"JJJJJJJJJJJJJJJJ" + // 0f 80
		"mmmmmmmmmmmmmmmm" + // 0f 90
		"...mBmmm...mBmmm" + // 0f a0
		"mmmmmmmmmmBmmmmm" + // 0f b0
		"mmBmBBBm........" + // 0f c0
		"mmmmmmmmmmmmmmmm" + // 0f d0
		"mmmmmmmmmmmmmmmm" + // 0f e0
		"mmmmmmmmmmmmmmmm" //   0f f0
)
