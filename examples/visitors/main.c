// visitors sums up a web server's log, whose lines are "ADDRESS STATUS PATH".
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "table.h"

static struct table table;

// Returns 0 if the line is malformed.
static int count_request(char *line) {
  char *space = strchr(line, ' ');
  if (!space || space - line >= ADDRESS_SIZE)
    return 0;
  *space = '\0';

  struct visitor *v = find_visitor(&table, line);
  v->requests++;
  long status = strtol(space + 1, NULL, 10);
  if (status >= 400)
    v->errors++;
  if (status >= 500)
    fprintf(stderr, "server error %ld for %s\n", status, line);
  return 1;
}

static const struct visitor *busiest(void) {
  const struct visitor *best = NULL;
  for (int i = 0; i < BUCKETS; i++) {
    for (const struct visitor *v = table.buckets[i]; v; v = v->next) {
      if (!best || v->requests > best->requests)
        best = v;
    }
  }
  return best;
}

int main(int argc, char **argv) {
  FILE *log = argc == 2 ? fopen(argv[1], "r") : stdin;
  if (!log) {
    perror(argv[1]);
    return 1;
  }

  char line[4096];
  while (fgets(line, sizeof line, log)) {
    if (!count_request(line))
      fprintf(stderr, "malformed line: %s", line);
  }

  printf("%ld visitors\n", table.size);
  const struct visitor *v = busiest();
  if (v)
    printf("busiest: %s, %ld requests, %ld errors\n", v->address, v->requests, v->errors);
  return 0;
}
