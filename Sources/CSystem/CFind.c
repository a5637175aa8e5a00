#define _GNU_SOURCE
#include "CFind.h"

#include <string.h>

ptrdiff_t coffer_offset_of(const void *text, size_t text_size, const void *part, size_t part_size) {
  const char *found = memmem(text, text_size, part, part_size);
  return found == NULL ? -1 : found - (const char *)text;
}
