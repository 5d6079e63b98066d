// A hash set. codec/table.c has the same file name and a static function of the same name.
#include <string.h>

#include "../bits.h"
#include "../program.h"

enum { SLOTS = 64 };

static uint32_t slots[SLOTS];
static int used;
static uint32_t flushed;

NOINLINE static unsigned step(unsigned slot, unsigned tries) {
  if (tries > 3)
    return (slot + 1) % SLOTS;
  return (slot + tries * tries) % SLOTS;
}

static void flush(void) {
  for (int i = 0; i < SLOTS; i++) {
    if (slots[i])
      flushed = mix(flushed, slots[i]);
  }
  memset(slots, 0, sizeof slots);
  used = 0;
}

void store_add(uint32_t key) {
  key++;
  if (used > 52)
    flush();
  unsigned slot = mix(0, key) % SLOTS;
  for (unsigned tries = 1; slots[slot]; tries++) {
    if (slots[slot] == key)
      return;
    slot = step(slot, tries);
  }
  slots[slot] = key;
  used++;
}

uint32_t store_digest(void) {
  return mix(flushed, used);
}
