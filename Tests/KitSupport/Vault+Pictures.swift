import CofferCatalog
import CofferKit
import CofferLedger
import CofferMedia

extension MediaFacts {
  /// Those of a JPEG, unless `adjust` says otherwise.
  ///
  /// - Parameter taken: What its camera's clock read.
  package static func made(
    _ format: MediaFormat = .jpeg, taken: String? = nil,
    adjust: (inout MediaFacts) -> Void = { _ in }
  ) -> MediaFacts {
    var facts = MediaFacts(format: format)
    (facts.width, facts.height, facts.milliseconds) = (400, 300, format.kind == .film ? 2000 : 0)
    facts.dating = taken.flatMap { CaptureTime(typed: Array($0.utf8)) }.map {
      Dating($0, from: .camera)
    }
    adjust(&facts)
    return facts
  }
}

extension Vault {
  /// Notes that a file has these facts, as examining it would, but with no worker and no thumbnail.
  package func note(_ facts: MediaFacts, on path: ItemPath) throws {
    try catalog.write { transaction in
      let open = try transaction.snapshot.open(transaction.snapshot.item(path))
      guard let content = open[Field.content] else { return }
      var (record, file) = (open.record, try open.file(in: content))
      if let old = record.note(on: file.stream.id) { record.forget(old) }
      (file.findings, file.derived) = (Findings(facts), nil)
      record.annotate(file)
      try transaction.save(record)
    }
  }

  /// Stores a few bytes that pass for a picture with these facts.
  package func picture(_ path: ItemPath, _ facts: MediaFacts = .made(), content: String? = nil)
    throws
  {
    let stage = path.parent.appending(title: "unnamed")
    try put(Array((content ?? "\(path)").utf8), at: stage)
    try note(facts, on: stage)
    try move([stage], to: path)
  }
}
