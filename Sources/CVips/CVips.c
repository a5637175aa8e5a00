#include "CVips.h"

#include <stdlib.h>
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

void coffer_vips_allow(const char *decoder) {
  GType type = vips_type_find("VipsForeignLoad", decoder);
  if (type) vips_operation_block_set(g_type_name(type), FALSE);
}

bool coffer_vips_recognises(const char *decoder, const void *head, size_t size) {
  return vips_foreign_is_a_buffer(decoder, head, size);
}

CofferImage *coffer_vips_open(const char *decoder, const void *file, size_t size, int shrink) {
  VipsBlob *blob = vips_blob_new(NULL, file, size);
  VipsImage *image;
  // Unless it is to shrink, the options end early.
  int failed = vips_call(decoder, blob, &image, "access", VIPS_ACCESS_SEQUENTIAL,
                         shrink > 1 ? "shrink" : NULL, shrink, NULL);
  vips_area_unref(VIPS_AREA(blob));
  return failed ? NULL : image;
}

CofferImage *coffer_vips_wrap(const void *pixels, size_t size, int width, int height) {
  if (width < 1 || height < 1) return NULL;
  size_t bands = size / width / height;
  if (bands < 1 || bands > 4) return NULL;
  VipsImage *image =
      vips_image_new_from_memory(pixels, size, width, height, (int)bands, VIPS_FORMAT_UCHAR);
  if (image) image->Type = bands < 3 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
  return image;
}

CofferImage *coffer_vips_orient(CofferImage *image, int orientation) {
  VipsImage *copy;
  if (vips_copy(image, &copy, NULL)) return NULL;
  vips_image_set_int(copy, VIPS_META_ORIENTATION, orientation);
  return copy;
}

/// Puts the result of an operation in the place of `image`, which is NULL once one has failed.
#define APPLY(image, operation, ...)                                                               \
  do {                                                                                             \
    VipsImage *result = NULL;                                                                      \
    if (image && operation(image, &result, __VA_ARGS__)) result = NULL;                            \
    if (image) g_object_unref(image);                                                              \
    image = result;                                                                                \
  } while (0)

static int decode(VipsImage *image, VipsImage **result, void *end) {
  return (*result = vips_image_copy_memory(image)) ? 0 : -1;
}

/// Leaves three bands. It takes over `image`.
static VipsImage *flatten(VipsImage *image, double level) {
  if (image && image->Bands > 4) APPLY(image, vips_extract_band, 0, "n", 4, NULL);
  if (image && image->Bands == 4) {
    VipsArrayDouble *background = vips_array_double_newv(1, level);
    APPLY(image, vips_flatten, "background", background, NULL);
    vips_area_unref(VIPS_AREA(background));
  }
  if (image && image->Bands != 3) g_clear_object(&image);
  return image;
}

CofferImage *coffer_vips_render(CofferImage *image, CofferFit fit, bool applies_profile) {
  g_object_ref(image);
  APPLY(image, vips_thumbnail_image, fit.side, "size",
        fit.enlarges ? VIPS_SIZE_BOTH : VIPS_SIZE_DOWN, applies_profile ? "export_profile" : NULL,
        "srgb", NULL);
  if (image && (image->Type != VIPS_INTERPRETATION_sRGB || image->Bands < 3))
    APPLY(image, vips_colourspace, VIPS_INTERPRETATION_sRGB, NULL);
  image = flatten(image, 255 * fit.background);
  if (image && image->BandFmt != VIPS_FORMAT_UCHAR) APPLY(image, vips_cast_uchar, NULL);
  APPLY(image, decode, NULL);
  return image;
}

CofferImage *coffer_vips_render_deep(CofferImage *image, CofferFit fit) {
  double scale = (double)fit.side / VIPS_MAX(image->Xsize, image->Ysize);
  if (scale > 1 && !fit.enlarges) scale = 1;
  double across = VIPS_MAX(scale, 1.0 / image->Xsize), down = VIPS_MAX(scale, 1.0 / image->Ysize);
  g_object_ref(image);
  if (image->BandFmt != VIPS_FORMAT_USHORT) {
    APPLY(image, vips_linear1, image->BandFmt == VIPS_FORMAT_UCHAR ? 257 : 65535, 0, NULL);
    APPLY(image, vips_cast_ushort, NULL);
  }
  APPLY(image, vips_copy, "interpretation",
        image->Bands < 3 ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16, NULL);
  APPLY(image, vips_colourspace, VIPS_INTERPRETATION_RGB16, NULL);
  image = flatten(image, 65535 * fit.background);
  APPLY(image, vips_resize, across, "vscale", down, NULL);
  APPLY(image, vips_cast_ushort, NULL);
  // Turning it would read the file out of order.
  APPLY(image, decode, NULL);
  APPLY(image, vips_autorot, NULL);
  APPLY(image, decode, NULL);
  return image;
}

const void *coffer_vips_pixels(CofferImage *image) { return vips_image_get_data(image); }

void *coffer_vips_jpeg(CofferImage *image, int quality, size_t *size) {
  void *jpeg;
  // GLib gets its memory from malloc.
  return vips_jpegsave_buffer(image, &jpeg, size, "Q", quality, "strip", TRUE, NULL) ? NULL : jpeg;
}

bool coffer_vips_has_fractions(CofferImage *image) {
  return image->Type == VIPS_INTERPRETATION_scRGB;
}

int coffer_vips_number(CofferImage *image, const char *name) {
  int number;
  return vips_image_get_typeof(image, name) && !vips_image_get_int(image, name, &number) ? number : 0;
}

const void *coffer_vips_bytes(CofferImage *image, const char *name, size_t *size) {
  const void *bytes;
  if (vips_image_get_typeof(image, name) != VIPS_TYPE_BLOB) return NULL;
  return vips_image_get_blob(image, name, &bytes, size) ? NULL : bytes;
}

void coffer_vips_close(CofferImage *image) { g_object_unref(image); }
