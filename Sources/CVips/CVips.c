#include "CVips.h"

#include <stdlib.h>
#include <string.h>
#include <vips/vips.h>
#include <vips/vector.h>

bool coffer_vips_start(void) {
  // Past this size it would spill pixels to a temporary file.
  if (setenv("VIPS_DISC_THRESHOLD", "1000g", 1) != 0 || VIPS_INIT("coffer")) return false;
  vips_cache_set_max(0);
  vips_vector_set_enabled(FALSE);
  // Files are worked on side by side, each in its own process.
  vips_concurrency_set(1);
  vips_operation_block_set("VipsForeignLoad", TRUE);
  return true;
}

void coffer_vips_allow(const char *decoder) { vips_operation_block_set(decoder, FALSE); }

CofferImage *coffer_vips_open(const void *file, size_t size) {
  return vips_image_new_from_buffer(file, size, "", NULL);
}

CofferImage *coffer_vips_fit(const void *file, size_t size, int shrink, int side, bool to_srgb) {
  // Without a profile to convert to, the options end early.
#define OPTIONS "size", VIPS_SIZE_DOWN, to_srgb ? "export_profile" : NULL, "srgb", NULL
  VipsImage *shrunk, *image;
  if (shrink == 1)
    return vips_thumbnail_buffer((void *)file, size, &image, side, OPTIONS) ? NULL : image;
  if (vips_jpegload_buffer((void *)file, size, &shrunk, "shrink", shrink, NULL)) return NULL;
  int failed = vips_thumbnail_image(shrunk, &image, side, OPTIONS);
  g_object_unref(shrunk);
  return failed ? NULL : image;
}

void *coffer_vips_jpeg(CofferImage *image, int quality, size_t *size) {
  double white = image->BandFmt == VIPS_FORMAT_USHORT ? 65535 : 255;
  VipsArrayDouble *background = vips_array_double_newv(1, white);
  void *jpeg;
  int failed = vips_jpegsave_buffer(image, &jpeg, size, "Q", quality, "strip", TRUE, "background",
                                    background, NULL);
  vips_area_unref(VIPS_AREA(background));
  return failed ? NULL : jpeg;
}

void *coffer_vips_grey(const void *file, size_t size, int side, int *width, size_t *count) {
  VipsImage *owner = vips_image_new();
  VipsImage **step = (VipsImage **)vips_object_local_array(VIPS_OBJECT(owner), 4);
  VipsArrayDouble *background = vips_array_double_newv(1, 128.0);
  void *pixels = NULL;
  if (!vips_thumbnail_buffer((void *)file, size, &step[0], side, NULL) &&
      !vips_colourspace(step[0], &step[1], VIPS_INTERPRETATION_B_W, NULL) &&
      !(vips_image_hasalpha(step[1])
            ? vips_flatten(step[1], &step[2], "background", background, NULL)
            : vips_copy(step[1], &step[2], NULL)) &&
      !vips_cast_uchar(step[2], &step[3], NULL) && vips_image_get_bands(step[3]) == 1) {
    *width = vips_image_get_width(step[3]);
    pixels = vips_image_write_to_memory(step[3], count);
  }
  vips_area_unref(VIPS_AREA(background));
  g_object_unref(owner);
  return pixels;
}

int coffer_vips_number(CofferImage *image, const char *name) {
  int number;
  return vips_image_get_typeof(image, name) && !vips_image_get_int(image, name, &number) ? number : 0;
}

const void *coffer_vips_bytes(CofferImage *image, const char *name, size_t *size) {
  GType type = vips_image_get_typeof(image, name);
  const void *bytes;
  const char *text;
  if (type == VIPS_TYPE_BLOB) return vips_image_get_blob(image, name, &bytes, size) ? NULL : bytes;
  if (type != VIPS_TYPE_REF_STRING || vips_image_get_string(image, name, &text)) return NULL;
  *size = strlen(text);
  return text;
}

void coffer_vips_close(CofferImage *image) { g_object_unref(image); }

void coffer_vips_free(void *bytes) { g_free(bytes); }
