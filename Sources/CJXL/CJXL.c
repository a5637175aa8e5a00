#include "CJXL.h"

#include <jxl/decode.h>
#include <jxl/version.h>
#include <stdlib.h>
#include <string.h>

static JxlDecoder *open_decoder(const void *file, size_t size, int events) {
  JxlDecoder *decoder = JxlDecoderCreate(NULL);
  if (!decoder) return NULL;
  JxlDecoderSubscribeEvents(decoder, events);
  JxlDecoderSetDecompressBoxes(decoder, JXL_TRUE);
  JxlDecoderSetInput(decoder, file, size);
  JxlDecoderCloseInput(decoder);
  return decoder;
}

static JxlDecoderStatus get_encoding(JxlDecoder *decoder, JxlColorEncoding *encoding) {
#if JPEGXL_NUMERIC_VERSION < JPEGXL_COMPUTE_NUMERIC_VERSION(0, 9, 0)
  return JxlDecoderGetColorAsEncodedProfile(decoder, NULL, JXL_COLOR_PROFILE_TARGET_DATA, encoding);
#else
  return JxlDecoderGetColorAsEncodedProfile(decoder, JXL_COLOR_PROFILE_TARGET_DATA, encoding);
#endif
}

bool coffer_jxl_colours(const void *file, size_t size, int *primaries, int *transfer, float *peak) {
  JxlDecoder *decoder = open_decoder(file, size, JXL_DEC_COLOR_ENCODING);
  if (!decoder) return false;
  JxlBasicInfo header;
  JxlColorEncoding encoding = {0};
  bool is_stated = JxlDecoderProcessInput(decoder) == JXL_DEC_COLOR_ENCODING &&
                   JxlDecoderGetBasicInfo(decoder, &header) == JXL_DEC_SUCCESS &&
                   get_encoding(decoder, &encoding) == JXL_DEC_SUCCESS;
  if (is_stated) {
    // It numbers P3 alike whatever its white, and H.273 has 12 for that of displays.
    *primaries = encoding.primaries == JXL_PRIMARIES_P3 ? 12 : (int)encoding.primaries;
    *transfer = encoding.transfer_function;
    *peak = header.intensity_target;
  }
  JxlDecoderDestroy(decoder);
  return is_stated;
}

void *coffer_jxl_box(const void *file, size_t size, const char *type, size_t *count) {
  const size_t limit = 1 << 20;
  JxlDecoder *decoder = open_decoder(file, size, JXL_DEC_BOX);
  if (!decoder) return NULL;
  uint8_t *content = NULL;
  JxlBoxType found;
  while (!content && JxlDecoderProcessInput(decoder) == JXL_DEC_BOX) {
    if (JxlDecoderGetBoxType(decoder, found, JXL_TRUE) != JXL_DEC_SUCCESS) break;
    if (memcmp(found, type, sizeof found) != 0) continue;
    if (!(content = malloc(limit))) break;
    JxlDecoderSetBoxBuffer(decoder, content, limit);
    JxlDecoderProcessInput(decoder);
    *count = limit - JxlDecoderReleaseBoxBuffer(decoder);
  }
  JxlDecoderDestroy(decoder);
  return content;
}
