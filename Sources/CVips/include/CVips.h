// libvips, whose calls are variadic. What returns a pointer returns NULL on failure.
#ifndef COFFER_VIPS_H
#define COFFER_VIPS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct _VipsImage CofferImage;

/// Sets libvips up to work in memory alone, without generated code and with no decoder.
bool coffer_vips_start(void);

/// Lets libvips use one decoder, which is named by its class.
void coffer_vips_allow(const char *decoder);

/// Reads the header. The file must outlive the image.
CofferImage *coffer_vips_open(const void *file, size_t size);

/// The picture upright, and no larger than `side` either way. The file must outlive the image.
/// A JPEG can be decoded at a half, a quarter or an eighth of its size, if `shrink` is 2, 4 or 8.
CofferImage *coffer_vips_fit(const void *file, size_t size, int shrink, int side, bool to_srgb);

/// Without metadata, and white where it was transparent. Free it with `coffer_vips_free`.
void *coffer_vips_jpeg(CofferImage *image, int quality, size_t *size);

/// One byte for each pixel, at a size with `side` pixels the longer way. What is transparent becomes
/// mid grey, on which both black and white show. Free it with `coffer_vips_free`.
void *coffer_vips_grey(const void *file, size_t size, int side, int *width, size_t *count);

/// A property that is a number, or 0.
int coffer_vips_number(CofferImage *image, const char *name);

/// A property that is text or bytes. The image owns it.
const void *coffer_vips_bytes(CofferImage *image, const char *name, size_t *size);

void coffer_vips_close(CofferImage *image);
void coffer_vips_free(void *bytes);

#endif
