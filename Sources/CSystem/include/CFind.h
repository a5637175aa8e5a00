#ifndef COFFER_FIND_H
#define COFFER_FIND_H

#include <stddef.h>

/// The offset at which `part` first occurs in `text`, or -1.
ptrdiff_t coffer_offset_of(const void *text, size_t text_size, const void *part, size_t part_size);

#endif
