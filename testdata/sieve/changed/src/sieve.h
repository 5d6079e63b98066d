#ifndef SIEVE_H
#define SIEVE_H

#define NOINLINE __attribute__((noinline))

enum { CAPACITY = 10000 };

void sieve(unsigned limit);
int is_prime(unsigned n);

#endif
