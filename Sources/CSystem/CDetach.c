#define _GNU_SOURCE
#include "CDetach.h"

#include <unistd.h>

int coffer_detach(void) {
  closefrom(3);
  return daemon(0, 1);
}
