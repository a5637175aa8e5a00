import CofferSystem

/// Each of these gives a file's different words, with a space after each.
extension MediaWorker {
  /// - Parameter turn: The degrees by which the person has turned the picture.
  package func words(inPicture facts: MediaFacts, turn: Int, size: Int, from source: Source) throws
    -> [UInt8]
  {
    // By area, so that a long screenshot stays legible.
    let scale = (Double(TextJob.pixels) / Double(max(facts.width * facts.height, 1))).squareRoot()
    let side = Int(Double(max(facts.width, facts.height)) * min(scale, 1))
    let jpeg = try jpeg(side: min(max(side, 1), MediaJob.previewSide), size: size, from: source)
    return try words(.jpeg(turn: turn), size: jpeg.count, within: settings.patience) {
      range, sink in
      let step = WorkerMessage.sizeLimit / 4
      for start in stride(from: range.lowerBound, to: range.upperBound, by: step) {
        try sink(jpeg[start..<min(start + step, range.upperBound)])
      }
    }
  }

  package func words(inPDFOfSize size: Int, from source: Source) throws -> [UInt8] {
    try words(.pdf, size: size, within: settings.patience * 30, from: source)
  }

  private func words(_ job: TextJob, size: Int, within patience: Duration, from source: Source)
    throws -> [UInt8]
  {
    var words: [UInt8] = []
    _ = try run(.readText, job.encoded, in: .text, size: size, within: patience, source) {
      guard $0 == words.count, $0 + $1.count <= TextJob.textLimit else { throw Malformed() }
      words += $1
    }
    return words
  }
}
