// Decodes films in a sandbox. `MediaWorker` is its client.

import CFFmpeg
import CofferMedia
import CofferWorker

av_log_set_level(AV_LOG_QUIET)
Job.serve { job in
  switch job.request.task {
  case .examine:
    guard let (facts, poster) = try Film(of: job)?.examine() else { return [] }
    // Chance bytes can pass for a bare stream of frames, until one is to be decoded.
    guard poster != nil || facts.format != .otherFilm else { return [] }
    try job.write(poster ?? [], at: 0)
    return facts.encoded
  case .describePlayback:
    return try check(Film(of: job)).playback(lasting: Int(decoding: job.request.arguments)).encoded
  case .makeSegment:
    try job.write(check(Film(of: job)).make(FilmSegment(decoding: job.request.arguments)), at: 0)
    return []
  case .removeLocation:
    try Remuxer(of: check(Container(of: job)), for: job).run()
    return []
  default: throw Refusal()
  }
}
