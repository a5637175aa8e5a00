// libjxl, for what libvips does not pass on.
#ifndef COFFER_JXL_H
#define COFFER_JXL_H

#include <stdbool.h>
#include <stddef.h>

/// Its colours by the numbers of ITU-T H.273, and its brightest light in cd/m². False if it has a
/// profile instead.
bool coffer_jxl_colours(const void *file, size_t size, int *primaries, int *transfer, float *peak);

/// Up to a MiB of the first box of a type, such as "Exif", decompressed. The caller frees it. NULL
/// if there is none.
void *coffer_jxl_box(const void *file, size_t size, const char *type, size_t *count);

#endif
