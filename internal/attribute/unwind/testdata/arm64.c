// An AArch64 program that writes its own registers and stack from inside a signal handler,
// with the return addresses that the compiler itself reported on the way there.
#include <arm_sve.h>
#define NOINLINE __attribute__((noinline, disable_tail_calls))
#define NOTE_CALLER() (out.frames[out.count++] = (long)__builtin_return_address(0) - 1)

static struct {
  long registers[33], vg, count, frames[16]; // the frames are outermost first
} out;
static long top;
static volatile long sink;

static inline __attribute__((always_inline)) long call(long number, long a, long b, long c, long d) {
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c, x3 __asm__("x3") = d;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
  return x0;
}

// It has no frame, so its return address is only in the link register.
NOINLINE static void capture(void) {
  NOTE_CALLER();
  __asm__ volatile("stp x19, x20, [%0, 152]; stp x27, x28, [%0, 216]; stp x29, x30, [%0, 232]\n"
                   "mov x9, sp; adr x10, .; stp x9, x10, [%0, 248]; cntd x9; str x9, [%0, 264]"
                   : : "r"(out.registers) : "x9", "x10", "memory");
  out.frames[out.count++] = out.registers[32];
  call(64, 1, (long)&out, sizeof out, 0);
  call(64, 1, out.registers[31], top - out.registers[31], 0);
  call(93, 0, 0, 0, 0);
}

NOINLINE static void handler(int signal, void *info, long *context) {
  out.frames[out.count++] = context[55]; // uc_mcontext.pc
  NOTE_CALLER();
  capture();
}

NOINLINE static void trap(void) {
  NOTE_CALLER();
  __asm__ volatile("udf 0" : : : "memory");
}

// The size of its frame depends on the length of the processor's vectors.
NOINLINE static void scalable(void) {
  NOTE_CALLER();
  volatile svint64_t vector = svdup_s64(sink);
  trap();
  sink = svaddv(svptrue_b64(), vector);
}

NOINLINE static void variable(long size) {
  NOTE_CALLER();
  volatile char bytes[size];
  bytes[0] = 1;
  scalable();
  sink = bytes[0];
}

void trampoline(void);
NOINLINE void start(long sp) {
  NOTE_CALLER();
  top = sp;
  enum { SA_SIGINFO = 4, SA_RESTORER = 0x4000000, SIGILL = 4 };
  long action[4] = {(long)handler, SA_SIGINFO | SA_RESTORER, (long)trampoline};
  call(134, SIGILL, (long)action, 0, 8);
  variable(sink + 100);
}

__asm__(".text; .globl _start; _start: .cfi_startproc; .cfi_undefined x30; mov x29, 0; mov x0, sp; bl start; .cfi_endproc\n"
        ".skip 64; trampoline: mov x8, 139; svc 0");
