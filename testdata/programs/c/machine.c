// A stack machine, whose switch becomes a jump table.
#include <stdio.h>

#include "bits.h"
#include "program.h"

enum { DEPTH = 8 };

struct machine {
  uint32_t stack[DEPTH];
  int top;
  uint32_t spilled;
};

static inline void push(struct machine *m, uint32_t value) {
  if (m->top == DEPTH) {
    m->spilled = mix(m->spilled, m->stack[0]);
    m->top = 1;
  }
  m->stack[m->top++] = value;
}

static inline uint32_t pop(struct machine *m) {
  if (m->top == 0)
    return 7;
  return m->stack[--m->top];
}

NOINLINE static void step(struct machine *m, int op, uint32_t at) {
  uint32_t a, b;
  switch (op) {
  case PUSH:
    push(m, at);
    break;
  case ADD:
    a = pop(m);
    b = pop(m);
    push(m, a + b);
    break;
  case SUB:
    a = pop(m);
    b = pop(m);
    push(m, a - b);
    break;
  case MUL:
    a = pop(m);
    push(m, a * 31);
    break;
  case DIV:
    a = pop(m);
    b = pop(m);
    if (b == 0)
      b = at + 1;
    push(m, a / b);
    break;
  case DUP:
    a = pop(m);
    push(m, a);
    push(m, a);
    break;
  case SWAP:
    a = pop(m);
    b = pop(m);
    push(m, a);
    push(m, b);
    break;
  case DROP:
    pop(m);
    break;
  case HASH:
    m->spilled = mix(m->spilled, pop(m));
    break;
  case NEGATE:
    push(m, -pop(m));
    break;
  case TRACE:
    printf("%u: depth %d\n", at, m->top);
    break;
  default:
    fail("unknown operation");
  }
}

uint32_t run_machine(const uint8_t *code, size_t length) {
  struct machine m = {0};
  for (size_t at = 0; at < length; at++)
    step(&m, code[at], at);
  uint32_t result = m.spilled;
  while (m.top > 0)
    result = mix(result, pop(&m));
  return result;
}
