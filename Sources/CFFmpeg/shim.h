#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>

// Macros that Swift cannot see.
static const int coffer_av_again = AVERROR(EAGAIN);
static const int coffer_av_end = AVERROR_EOF;
static const int coffer_av_failure = AVERROR_EXTERNAL;
static const int coffer_av_invalid = AVERROR_INVALIDDATA;
static const int64_t coffer_av_no_time = AV_NOPTS_VALUE;
