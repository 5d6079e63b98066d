#ifndef TABLE_H
#define TABLE_H

enum { BUCKETS = 4096, ADDRESS_SIZE = 16 };

struct visitor {
  struct visitor *next;
  char address[ADDRESS_SIZE];
  long requests, errors;
};

struct table {
  struct visitor *buckets[BUCKETS];
  long size;
};

// Returns the visitor at an address, who is added if new.
struct visitor *find_visitor(struct table *table, const char *address);

#endif
