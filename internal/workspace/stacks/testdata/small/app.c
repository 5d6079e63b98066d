// A program without a C library, so that its recordings read the same on every machine.
// Only leaf and reuser take time, and each caller of theirs is a case of its own.
#define NOINLINE __attribute__((noinline))

static volatile unsigned sink;
static char buffer[1 << 24];

static long call(long number, long a, long b, long c) {
  __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
  return number;
}

// It has no frame, so a chain of frame pointers skips its caller.
NOINLINE void leaf(void) {
  for (int i = 0; i < 10000000; i++) sink = sink * 3 + 1;
}

NOINLINE void once(void) {
  leaf();
  sink++;
}

NOINLINE void twice(void) {
  leaf();
  sink++;
  leaf();
  sink++;
}

NOINLINE void pointed(void) {
  leaf();
  sink++;
}

// Its frame is larger than perf's copy of the stack.
NOINLINE void roomy(void) {
  volatile char room[4096];
  room[0] = 1;
  leaf();
  sink += room[0];
}

// It points the frame pointer at an address in once that follows no call.
void reuser(void);
__asm__(".text; .type reuser, @function; reuser: .cfi_startproc\n"
        "push %rbp; .cfi_adjust_cfa_offset 8; .cfi_offset rbp, -16\n"
        "push $once+1; .cfi_adjust_cfa_offset 8\n"
        "push $0; .cfi_adjust_cfa_offset 8\n"
        "mov %rsp, %rbp; mov $60000000, %ecx\n"
        "1: dec %ecx; jnz 1b\n"
        "add $16, %rsp; .cfi_adjust_cfa_offset -16\n"
        "pop %rbp; .cfi_adjust_cfa_offset -8\n"
        "ret; .cfi_endproc; .size reuser, .-reuser");

void (*volatile pointer)(void) = pointed;

int main(int argc) {
  enum { read = 0, open = 2, fork = 57, exit = 60, wait4 = 61 };
  if (argc > 1) call(read, call(open, (long)"/dev/zero", 0, 0), (long)buffer, sizeof buffer);
  if (argc > 2 && call(fork, 0, 0, 0) == 0) once(), twice(), call(exit, 0, 0, 0);
  once();
  twice();
  pointer();
  roomy();
  reuser();
  call(wait4, -1, 0, 0);
  return call(exit, 0, 0, 0);
}

__asm__(".text; .globl _start; .type _start, @function; _start: .cfi_startproc; .cfi_undefined rip\n"
        "xor %ebp, %ebp; mov (%rsp), %edi; call main; hlt; .cfi_endproc; .size _start, .-_start");
