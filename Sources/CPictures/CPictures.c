#include "CPictures.h"

#include <stdlib.h>
#include <vips/vips.h>
#include <zbar.h>

bool coffer_pictures_start(void) {
  // Past this size libvips would spill pixels to a temporary file.
  if (setenv("VIPS_DISC_THRESHOLD", "1000g", 1) != 0 || VIPS_INIT("coffer-media")) return false;
  vips_block_untrusted_set(TRUE);
  vips_cache_set_max(0);
  return true;
}

bool coffer_picture_size(const void *file, size_t size, int *width, int *height) {
  VipsImage *image = vips_image_new_from_buffer(file, size, "", NULL);
  if (!image) return false;
  *width = vips_image_get_width(image);
  *height = vips_image_get_height(image);
  g_object_unref(image);
  return true;
}

/// One byte for each pixel, to be freed with g_free. What is transparent becomes mid grey, on which
/// both black and white marks show.
static unsigned char *grey(const void *file, size_t size, int side, int *width, int *height) {
  VipsImage *owner = vips_image_new();
  VipsImage **step = (VipsImage **)vips_object_local_array(VIPS_OBJECT(owner), 4);
  VipsArrayDouble *background = vips_array_double_newv(1, 128.0);
  unsigned char *pixels = NULL;
  size_t count;
  if (!vips_thumbnail_buffer((void *)file, size, &step[0], side, NULL) &&
      !vips_colourspace(step[0], &step[1], VIPS_INTERPRETATION_B_W, NULL) &&
      !(vips_image_hasalpha(step[1])
            ? vips_flatten(step[1], &step[2], "background", background, NULL)
            : vips_copy(step[1], &step[2], NULL)) &&
      !vips_cast_uchar(step[2], &step[3], NULL) && vips_image_get_bands(step[3]) == 1) {
    *width = vips_image_get_width(step[3]);
    *height = vips_image_get_height(step[3]);
    pixels = vips_image_write_to_memory(step[3], &count);
  }
  vips_area_unref(VIPS_AREA(background));
  g_object_unref(owner);
  return pixels;
}

bool coffer_picture_scan(const void *file, size_t size, int side, void *context,
                         void (*found)(void *context, const char *text, size_t length)) {
  int width, height;
  unsigned char *pixels = grey(file, size, side, &width, &height);
  if (!pixels) return false;
  size_t count = (size_t)width * (size_t)height;

  zbar_image_scanner_t *scanner = zbar_image_scanner_create();
  // zbar can broadcast what it reads on the system bus.
  zbar_image_scanner_request_dbus(scanner, 0);
  zbar_image_scanner_set_config(scanner, ZBAR_NONE, ZBAR_CFG_ENABLE, 0);
  zbar_image_scanner_set_config(scanner, ZBAR_QRCODE, ZBAR_CFG_ENABLE, 1);
  // Otherwise it guesses at a character set, and takes some UTF-8 for Shift JIS.
  zbar_image_scanner_set_config(scanner, ZBAR_QRCODE, ZBAR_CFG_BINARY, 1);
  zbar_image_t *image = zbar_image_create();
  zbar_image_set_format(image, zbar_fourcc('Y', '8', '0', '0'));
  zbar_image_set_size(image, (unsigned)width, (unsigned)height);
  zbar_image_set_data(image, pixels, count, NULL);

  for (int pass = 0; pass < 2; pass++) {
    zbar_scan_image(scanner, image);
    for (const zbar_symbol_t *symbol = zbar_image_first_symbol(image); symbol;
         symbol = zbar_symbol_next(symbol))
      found(context, zbar_symbol_get_data(symbol), zbar_symbol_get_data_length(symbol));
    for (size_t index = 0; index < count; index++) pixels[index] ^= 255;
  }
  zbar_image_destroy(image);
  zbar_image_scanner_destroy(scanner);
  g_free(pixels);
  return true;
}
