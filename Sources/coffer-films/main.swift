// Decodes films in a sandbox. `MediaWorker` is its client.

import CFFmpeg
import CofferWorker

av_log_set_level(AV_LOG_QUIET)
Job.serve { job in
  let film = try Film(of: job)
  switch job.request.task {
  case .examine:
    let (facts, poster) = try film.examine()
    try job.write(poster, at: 0)
    return facts.encoded
  case .convert:
    try Transcoder(of: film, for: job).run()
    return []
  default: throw Refusal()
  }
}
