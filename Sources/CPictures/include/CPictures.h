// libvips, whose calls are variadic, and zbar.
#ifndef COFFER_PICTURES_H
#define COFFER_PICTURES_H

#include <stdbool.h>
#include <stddef.h>

/// Sets libvips up to use memory alone, and only the decoders that its makers fuzz.
bool coffer_pictures_start(void);

/// Reads a picture's size from its header.
bool coffer_picture_size(const void *file, size_t size, int *width, int *height);

/// Scales a picture until its longer side has `side` pixels, and reports each QR code in it, be it
/// dark on light or light on dark. False if the picture cannot be decoded.
bool coffer_picture_scan(const void *file, size_t size, int side, void *context,
                         void (*found)(void *context, const char *text, size_t length));

#endif
