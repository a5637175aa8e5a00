// Decodes pictures in a sandbox. `MediaWorker` is its client.

import CofferMedia
import CofferSystem
import CofferWorker

func prepare() throws {
  try Metadata.prepare()
  try Decoder.prepare()
  Bitmap.prepare()
}

Job.serve(prepare: prepare) { job in
  switch job.request.task {
  case .examine:
    guard let picture = try Picture(of: job) else { return [] }
    let thumbnail = picture.content?.render(Fit(side: MediaJob.thumbnailSide))
    if let thumbnail { try job.write(thumbnail.jpeg(quality: 75), at: 0) }
    return picture.facts(thumbnail: thumbnail).encoded
  case .convert:
    let fit = Fit(side: try job.request.longestSide)
    guard let preview = try Picture(of: job)?.content?.render(fit) else { throw Refusal() }
    try job.write(preview.jpeg(quality: 90), at: 0)
    return []
  case .scan:
    guard let content = try Picture(of: job)?.content else { throw Refusal() }
    try job.write(content.codes().encoded, at: 0)
    return []
  case .removeLocation:
    try job.removeLocation()
    return []
  case .readSidecar:
    try job.write(SidecarFacts(inXMPOf: job).encoded, at: 0)
    return []
  default: throw Refusal()
  }
}
