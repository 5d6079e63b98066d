#include "spin.h"

void work(void) {
  SPIN(0.1); // @plugin
}
