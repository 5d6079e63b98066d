#ifndef PROGRAM_H
#define PROGRAM_H

#include <stddef.h>
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

enum op { PUSH, ADD, SUB, MUL, DIV, DUP, SWAP, DROP, HASH, NEGATE, TRACE };

struct node {
  struct node *left, *right;
  uint32_t key;
  int uses;
};

_Noreturn void fail(const char *why);
_Noreturn void finish(uint32_t digest);

uint32_t run_machine(const uint8_t *code, size_t length);

struct node *tree_insert(struct node *root, uint32_t key);
int tree_height(const struct node *root);
uint32_t tree_digest(const struct node *root, uint32_t digest);
void tree_print(const struct node *root);
void tree_free(struct node *root);

size_t encode(const uint8_t *in, size_t length, uint8_t *out);
uint32_t encode_digest(const uint8_t *in, size_t length);

void store_add(uint32_t key);
uint32_t store_digest(void);

#endif
