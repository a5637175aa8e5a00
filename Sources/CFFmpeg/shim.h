#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavformat/avformat.h>
#include <libavutil/channel_layout.h>
#include <libavutil/opt.h>
#include <stdbool.h>
#include <string.h>

// Macros that Swift cannot see.
static const int coffer_av_again = AVERROR(EAGAIN);
static const int coffer_av_end = AVERROR_EOF;
static const int coffer_av_failure = AVERROR_EXTERNAL;
static const int coffer_av_invalid = AVERROR_INVALIDDATA;
static const int64_t coffer_av_no_time = AV_NOPTS_VALUE;

// All that differs between FFmpeg 5.1 and 8 follows.

/// The nine numbers with which a container turns or mirrors a stream's picture, or NULL.
static inline const int32_t *coffer_av_display_matrix(const AVStream *stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)  // FFmpeg 6.1
  const AVCodecParameters *codec = stream->codecpar;
  const AVPacketSideData *found = av_packet_side_data_get(
      codec->coded_side_data, codec->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  const uint8_t *data = found ? found->data : NULL;
  size_t size = found ? found->size : 0;
#else
  size_t size = 0;
  const uint8_t *data = av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
#endif
  return size >= 9 * sizeof(int32_t) ? (const int32_t *)data : NULL;
}

/// Gives them to a stream that is to be written.
static inline int coffer_av_set_display_matrix(AVStream *stream, const int32_t *matrix) {
  size_t size = 9 * sizeof *matrix;
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  AVCodecParameters *codec = stream->codecpar;
  AVPacketSideData *made = av_packet_side_data_new(
      &codec->coded_side_data, &codec->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX, size, 0);
  uint8_t *data = made ? made->data : NULL;
#else
  uint8_t *data = av_stream_new_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, size);
#endif
  if (!data) return AVERROR(ENOMEM);
  memcpy(data, matrix, size);
  return 0;
}

static inline bool coffer_av_is_interlaced(const AVFrame *frame) {
#ifdef AV_FRAME_FLAG_INTERLACED  // FFmpeg 6.1
  return frame->flags & AV_FRAME_FLAG_INTERLACED;
#else
  return frame->interlaced_frame;
#endif
}

/// Gives a stream another's turn and HDR data. From FFmpeg 6.1 they come with the codec's parameters.
static inline int coffer_av_copy_side_data(AVStream *target, const AVStream *source) {
#if LIBAVCODEC_VERSION_INT < AV_VERSION_INT(60, 31, 100)
  for (int index = 0; index < source->nb_side_data; index++) {
    const AVPacketSideData *old = &source->side_data[index];
    uint8_t *data = av_stream_new_side_data(target, old->type, old->size);
    if (!data) return AVERROR(ENOMEM);
    memcpy(data, old->data, old->size);
  }
#endif
  return 0;
}

/// Whether a chain of filters must be told the colour space and range of its input beforehand. Told
/// nothing, it takes them for unknown. Before FFmpeg 7 it reads them from each frame, and refuses
/// to be told.
static inline bool coffer_av_filters_need_colours(void) { return LIBAVFILTER_VERSION_MAJOR >= 10; }

/// Gives a decoded frame a colour space that every version's filters take. Where it is rare or
/// unknown, they guess before FFmpeg 7, and from then on they refuse the frame.
static inline void coffer_av_settle_colours(AVFrame *frame) {
  bool is_high_range =
      frame->color_trc == AVCOL_TRC_ARIB_STD_B67 || frame->color_trc == AVCOL_TRC_SMPTE2084;
  if (is_high_range && frame->color_primaries == AVCOL_PRI_UNSPECIFIED) {
    frame->color_primaries = AVCOL_PRI_BT2020;
  }
  switch (frame->colorspace) {
    case AVCOL_SPC_RGB:
    case AVCOL_SPC_BT709:
    case AVCOL_SPC_FCC:
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
    case AVCOL_SPC_SMPTE240M:
    case AVCOL_SPC_BT2020_NCL:
      return;
    default:
      break;
  }
  bool is_wide = frame->colorspace == AVCOL_SPC_BT2020_CL || is_high_range;
  frame->colorspace = is_wide ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_UNSPECIFIED;
}
