#include "CPixbuf.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <stdlib.h>
#include <string.h>

void coffer_pixbuf_load(const char *decoder) {
  GdkPixbufLoader *loader = gdk_pixbuf_loader_new_with_type(decoder, NULL);
  if (!loader) return;
  gdk_pixbuf_loader_close(loader, NULL);
  g_object_unref(loader);
}

static void limit_size(GdkPixbufLoader *loader, int width, int height, long *pixel_limit) {
  if ((long)width * height > *pixel_limit) gdk_pixbuf_loader_set_size(loader, 0, 0);
}

void *coffer_pixbuf_decode(const char *decoder, const void *file, size_t size, long pixel_limit,
                           int *width, int *height, size_t *count) {
  GdkPixbufLoader *loader = gdk_pixbuf_loader_new_with_type(decoder, NULL);
  if (!loader) return NULL;
  g_signal_connect(loader, "size-prepared", G_CALLBACK(limit_size), &pixel_limit);
  gboolean is_read = gdk_pixbuf_loader_write(loader, file, size, NULL);
  gboolean is_whole = gdk_pixbuf_loader_close(loader, NULL);
  GdkPixbuf *stored = is_read && is_whole ? gdk_pixbuf_loader_get_pixbuf(loader) : NULL;
  GdkPixbuf *picture = stored ? gdk_pixbuf_apply_embedded_orientation(stored) : NULL;
  char *rows = NULL;
  if (picture) {
    *width = gdk_pixbuf_get_width(picture);
    *height = gdk_pixbuf_get_height(picture);
    size_t row = (size_t)*width * gdk_pixbuf_get_n_channels(picture);
    size_t stride = gdk_pixbuf_get_rowstride(picture);
    const guint8 *pixels = gdk_pixbuf_read_pixels(picture);
    rows = malloc(*count = row * *height);
    for (int y = 0; rows && y < *height; y++) memcpy(rows + y * row, pixels + y * stride, row);
    g_object_unref(picture);
  }
  g_object_unref(loader);
  return rows;
}
