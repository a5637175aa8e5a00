import CofferSystem

extension MediaWorker {
  /// What an XMP file says.
  package func readSidecar(size: Int, from source: Source) throws -> SidecarFacts {
    let (_, output) = try gather(.readSidecar, by: .picture, size: size, from: source)
    guard let facts = try? SidecarFacts(decoding: output[...]) else { throw Failure.crashed }
    return facts
  }
}
