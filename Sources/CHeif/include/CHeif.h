// libheif, for what libvips does not pass on.
#ifndef COFFER_HEIF_H
#define COFFER_HEIF_H

#include <stdbool.h>
#include <stddef.h>

/// The colours of a HEIC or an AVIF, by the numbers of ITU-T H.273. False if it states none.
bool coffer_heif_colours(const void *file, size_t size, int *primaries, int *transfer);

/// Its packet of XMP, which the caller frees. NULL if it has none.
void *coffer_heif_xmp(const void *file, size_t size, size_t *count);

#endif
