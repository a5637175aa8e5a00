#include "CRaw.h"

#include <libraw/libraw.h>

static libraw_data_t *open_raw(const void *file, size_t size) {
  libraw_data_t *raw = libraw_init(0);
  if (raw && libraw_open_buffer(raw, (void *)file, size) == LIBRAW_SUCCESS) return raw;
  if (raw) libraw_close(raw);
  return NULL;
}

/// Closes `raw`, and frees `image` for a copy of its bytes.
static void *finish(libraw_data_t *raw, libraw_processed_image_t *image, int *width, int *height,
                    size_t *count) {
  libraw_close(raw);
  if (!image) return NULL;
  bool is_jpeg = image->type == LIBRAW_IMAGE_JPEG;
  *width = is_jpeg ? 0 : image->width;
  *height = is_jpeg ? 0 : image->height;
  *count = image->data_size;
  void *bytes = is_jpeg || image->bits == 8 ? malloc(*count) : NULL;
  if (bytes) memcpy(bytes, image->data, *count);
  libraw_dcraw_clear_mem(image);
  return bytes;
}

bool coffer_raw_header(const void *file, size_t size, CofferRawHeader *header) {
  static const int orientation_of_flip[] = {1, 2, 4, 3, 5, 8, 6, 7};
  libraw_data_t *raw = open_raw(file, size);
  if (!raw) return false;
  header->orientation = orientation_of_flip[raw->sizes.flip & 7];
  header->time = raw->other.timestamp;
  snprintf(header->maker, sizeof header->maker, "%s", raw->idata.make);
  snprintf(header->model, sizeof header->model, "%s", raw->idata.model);
  // Some sensors have oblong pixels, or lie at an angle.
  raw->params.user_flip = 0;
  bool is_known = libraw_adjust_sizes_info_only(raw) == LIBRAW_SUCCESS;
  header->width = raw->sizes.iwidth;
  header->height = raw->sizes.iheight;
  libraw_close(raw);
  return is_known;
}

void *coffer_raw_preview(const void *file, size_t size, int *width, int *height, size_t *count) {
  libraw_data_t *raw = open_raw(file, size);
  if (!raw) return NULL;
  bool is_there = libraw_unpack_thumb(raw) == LIBRAW_SUCCESS;
  return finish(raw, is_there ? libraw_dcraw_make_mem_thumb(raw, NULL) : NULL, width, height, count);
}

void *coffer_raw_develop(const void *file, size_t size, bool at_half_size, int *width, int *height,
                         size_t *count) {
  libraw_data_t *raw = open_raw(file, size);
  if (!raw) return NULL;
  raw->params.half_size = at_half_size;
  raw->params.use_camera_wb = 1;
  raw->params.user_flip = 0;
  // Patterned pixel grouping, which is several times as fast as the default.
  raw->params.user_qual = 2;
  // The curve of sRGB.
  raw->params.gamm[0] = 1 / 2.4;
  raw->params.gamm[1] = 12.92;
  bool is_done =
      libraw_unpack(raw) == LIBRAW_SUCCESS && libraw_dcraw_process(raw) == LIBRAW_SUCCESS;
  return finish(raw, is_done ? libraw_dcraw_make_mem_image(raw, NULL) : NULL, width, height, count);
}
