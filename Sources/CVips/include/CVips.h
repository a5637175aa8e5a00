// libvips, whose calls are variadic. What returns a pointer returns NULL on failure. An image is
// decoded only when its pixels are needed, so what it was opened from must outlive it.
#ifndef COFFER_VIPS_H
#define COFFER_VIPS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct _VipsImage CofferImage;

/// What to make of a picture's size and of its transparent parts.
typedef struct {
  /// The most pixels either way.
  int side;
  bool enlarges;
  /// The grey behind it, from 0 to 1.
  double background;
} CofferFit;

/// Sets libvips up to work in memory alone, without generated code and with no decoder.
bool coffer_vips_start(void);

/// Lets libvips use one decoder, such as "jpegload_buffer".
void coffer_vips_allow(const char *decoder);

/// Whether a decoder takes a file that starts so for one of its own.
bool coffer_vips_recognises(const char *decoder, const void *head, size_t size);

/// Reads the header. The pixels can be read once. A JPEG can be decoded at a half, a quarter or an
/// eighth of its size, if `shrink` is 2, 4 or 8.
CofferImage *coffer_vips_open(const char *decoder, const void *file, size_t size, int shrink);

/// From rows of grey, RGB or RGBA, with a byte for each band.
CofferImage *coffer_vips_wrap(const void *pixels, size_t size, int width, int height);

/// The same, but stating another of EXIF's eight orientations.
CofferImage *coffer_vips_orient(CofferImage *image, int orientation);

/// Decodes it into memory, upright, as RGB with a byte for each band.
CofferImage *coffer_vips_render(CofferImage *image, CofferFit fit, bool applies_profile);

/// The same with 16 bits for each band, whose values are the file's own.
CofferImage *coffer_vips_render_deep(CofferImage *image, CofferFit fit);

/// The rows of an image in memory, which owns them.
const void *coffer_vips_pixels(CofferImage *image);

/// Without metadata. The caller frees it.
void *coffer_vips_jpeg(CofferImage *image, int quality, size_t *size);

/// Whether its values are fractions, which libvips takes for linear sRGB.
bool coffer_vips_has_fractions(CofferImage *image);

/// A property that is a number, or 0.
int coffer_vips_number(CofferImage *image, const char *name);

/// A property that is bytes. The image owns it.
const void *coffer_vips_bytes(CofferImage *image, const char *name, size_t *size);

void coffer_vips_close(CofferImage *image);

#endif
