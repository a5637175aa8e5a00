#include "CHeif.h"

#include <libheif/heif.h>
#include <stdlib.h>
#include <string.h>

static struct heif_image_handle *open_picture(const void *file, size_t size) {
  struct heif_context *context = heif_context_alloc();
  struct heif_image_handle *picture = NULL;
  if (heif_context_read_from_memory_without_copy(context, file, size, NULL).code ||
      heif_context_get_primary_image_handle(context, &picture).code)
    picture = NULL;
  // The picture keeps what it needs of it.
  heif_context_free(context);
  return picture;
}

bool coffer_heif_colours(const void *file, size_t size, int *primaries, int *transfer) {
  struct heif_image_handle *picture = open_picture(file, size);
  if (!picture) return false;
  struct heif_color_profile_nclx *colours = NULL;
  bool is_stated = !heif_image_handle_get_nclx_color_profile(picture, &colours).code && colours;
  if (is_stated) {
    *primaries = colours->color_primaries;
    *transfer = colours->transfer_characteristics;
    heif_nclx_color_profile_free(colours);
  }
  heif_image_handle_release(picture);
  return is_stated;
}

void *coffer_heif_xmp(const void *file, size_t size, size_t *count) {
  struct heif_image_handle *picture = open_picture(file, size);
  if (!picture) return NULL;
  heif_item_id blocks[16];
  int found = heif_image_handle_get_list_of_metadata_block_IDs(picture, "mime", blocks, 16);
  void *packet = NULL;
  for (int i = 0; i < found && !packet; i++) {
    const char *type = heif_image_handle_get_metadata_content_type(picture, blocks[i]);
    if (!type || strcmp(type, "application/rdf+xml") != 0) continue;
    *count = heif_image_handle_get_metadata_size(picture, blocks[i]);
    if ((packet = calloc(*count + 1, 1))) heif_image_handle_get_metadata(picture, blocks[i], packet);
  }
  heif_image_handle_release(picture);
  return packet;
}
