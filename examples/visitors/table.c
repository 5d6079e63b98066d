#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "table.h"

static unsigned hash(const char *text) {
  unsigned sum = 0;
  for (; *text; text++)
    sum += *text;
  return sum % BUCKETS;
}

struct visitor *find_visitor(struct table *table, const char *address) {
  struct visitor **bucket = &table->buckets[hash(address)];
  for (struct visitor *v = *bucket; v; v = v->next) {
    if (strcmp(v->address, address) == 0)
      return v;
  }

  struct visitor *v = calloc(1, sizeof *v);
  if (!v) {
    perror("visitors");
    exit(1);
  }
  strcpy(v->address, address);
  v->next = *bucket;
  *bucket = v;
  table->size++;
  return v;
}
