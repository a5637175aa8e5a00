// LibRaw, whose structures are too large for Swift. What returns a pointer returns NULL on failure.
#ifndef COFFER_RAW_H
#define COFFER_RAW_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  /// Before it is turned.
  int width, height;
  /// As EXIF numbers it.
  int orientation;
  /// The clock's reading in seconds from 1970, or 0.
  long long time;
  char maker[64], model[64];
} CofferRawHeader;

/// False unless LibRaw knows the file.
bool coffer_raw_header(const void *file, size_t size, CofferRawHeader *header);

/// The camera's own rendering, not turned: a JPEG if the width is 0, and else rows of pixels with a
/// byte for each band. The caller frees it.
void *coffer_raw_preview(const void *file, size_t size, int *width, int *height, size_t *count);

/// Rows of sRGB from the sensor's values, not turned. The caller frees them.
void *coffer_raw_develop(const void *file, size_t size, bool at_half_size, int *width, int *height,
                         size_t *count);

#endif
