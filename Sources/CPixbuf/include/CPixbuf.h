// gdk-pixbuf, for what libvips cannot decode from memory: BMP, and TIFF with subsampled colour.
#ifndef COFFER_PIXBUF_H
#define COFFER_PIXBUF_H

#include <stddef.h>

/// Loads a decoder, such as "bmp", which is a module. If it is missing, it decodes nothing.
void coffer_pixbuf_load(const char *decoder);

/// Upright rows of RGB or RGBA, which the caller frees. NULL if it is damaged or has too many pixels.
void *coffer_pixbuf_decode(const char *decoder, const void *file, size_t size, long pixel_limit,
                           int *width, int *height, size_t *count);

#endif
