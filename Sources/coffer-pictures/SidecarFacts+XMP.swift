import CofferMedia
import CofferWorker

extension SidecarFacts {
  init(inXMPOf job: Job) throws {
    guard job.request.size <= Self.sizeLimit else { throw Refusal() }
    let file = try FileBytes(of: job, upTo: Self.sizeLimit)
    let metadata = Metadata(of: file)
    // Exiv2 knows a sidecar only by the most usual of its beginnings.
    metadata.add(xmp: file.array)
    guard metadata.hasXMP else { throw Refusal() }
    // The time of the last edit is that of the sidecar itself.
    let dating = metadata.dating.flatMap { $0.source == .lastEdit ? nil : $0 }
    self.init(
      taken: dating?.time, position: metadata.position,
      caption: metadata["Xmp.dc.description"] ?? "")
  }
}
