// Decodes pictures in a sandbox. `MediaWorker` is its client.

import CofferMedia
import CofferSystem
import CofferWorker

Job.serve(prepare: Picture.prepare) { job in
  let picture = try Picture(of: job)
  switch job.request.task {
  case .examine:
    try job.write(picture.jpeg(side: MediaJob.thumbnailSide, quality: 75), at: 0)
    return picture.facts.encoded
  case .convert:
    let side = try job.request.longestSide
    try job.write(picture.jpeg(side: side, quality: 90), at: 0)
    return []
  case .scan:
    try job.write(picture.codes().encoded, at: 0)
    return []
  default: throw Refusal()
  }
}
