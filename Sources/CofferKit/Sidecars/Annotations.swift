import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferMedia
import CofferSystem

/// What sidecars and albums say of pictures, gathered to be saved as derived edits.
struct Annotations {
  /// What one file says of a picture.
  struct Statement: Sendable {
    /// That of the file. The values reach no picture that has less.
    let protection: Protection
    var values: [Name: [UInt8]] = [:]
    /// Whether it is of another picture if the picture has another date from a sidecar.
    var needsSameDate = false
  }

  private struct Subject: Sendable {
    let picture: PictureFolder.File
    var statements: [Statement] = []
  }

  fileprivate static let caption = Field.secret("notes")
  private static let batchSize = 5000
  private static let sampleSize = 4096

  /// The pictures that are less protected than something that speaks of them.
  private(set) var withheld: Set<Identifier> = []
  private var subjects: [Identifier: Subject] = [:]

  /// Of two statements about one field, the first holds.
  mutating func add(_ statement: Statement, to picture: PictureFolder.File) {
    guard picture.protection.isAsStrong(as: statement.protection) else {
      withheld.insert(picture.entry.id)
      return
    }
    subjects[picture.entry.id, default: Subject(picture: picture)].statements.append(statement)
  }

  /// Returns how many pictures that changed.
  func save(in vault: Vault) throws -> Int {
    let reader = vault.catalog.reader()
    var (batch, changed) = ([(subject: Subject, sample: [UInt8])](), 0)
    for subject in subjects.values {
      try vault.monitor.cancellation.check()
      let record = try subject.picture.entry.record
      guard !Self.news(of: subject.statements, for: record).isEmpty,
        let sample = try Self.sample(of: vault.content(of: subject.picture), with: reader)
      else { continue }
      batch.append((subject, sample))
      guard batch.count == Self.batchSize else { continue }
      changed += try Self.commit(batch, in: vault)
      batch = []
    }
    return try changed + (batch.isEmpty ? 0 : Self.commit(batch, in: vault))
  }

  private static func commit(_ batch: [(subject: Subject, sample: [UInt8])], in vault: Vault) throws
    -> Int
  {
    try ContentWriter(vault.catalog, total: nil).commit { transaction in
      var changed = 0
      for (subject, sample) in batch {
        // It may have been deleted, or have lost its protection, meanwhile.
        guard let entry = transaction.snapshot.tree.entries[subject.picture.entry.id],
          transaction.snapshot.tree.isLive(entry)
        else { continue }
        let protection = transaction.snapshot.tree.guarding(entry)
        let statements = subject.statements.filter { protection.isAsStrong(as: $0.protection) }
        var open = try transaction.snapshot.open(entry)
        for (field, bytes) in news(of: statements, for: open.record) {
          if field == caption {
            try open.set(field, secret: bytes)
          } else {
            open.set(field, open: bytes)
          }
        }
        let record = open.finishAsDerived(sample: sample)
        guard record != open.record else { continue }
        try transaction.save(record)
        changed += 1
      }
      return (changed, [])
    }
  }

  /// The values of the fields that the record has never had.
  private static func news(of statements: [Statement], for record: Record)
    -> [(key: Name, value: [UInt8])]
  {
    let date = record[Field.sidecarTaken].map { Array($0.data) }
    var values: [Name: [UInt8]] = [:]
    for statement in statements {
      if statement.needsSameDate, let date, statement.values[Field.sidecarTaken] != date {
        continue
      }
      values.merge(statement.values) { first, _ in first }
    }
    return values.filter { record.heads(of: $0.key).isEmpty }.sorted { $0.key < $1.key }
  }

  /// From the middle, since the ends of many files are alike. Nil if that is damaged, or not here yet.
  private static func sample(of file: StoredFile, with reader: StreamReader) throws -> [UInt8]? {
    let (start, size) = (file.stream.size / 2, file.stream.size)
    var bytes: [UInt8] = []
    do {
      try reading("It") {
        try reader.read(file, range: start..<min(start + sampleSize, size), meter: nil) {
          bytes += $0
        }
      }
    } catch let error as CofferError where error.kind == .damaged {
      return nil
    }
    return bytes
  }
}

extension Annotations.Statement {
  init(_ facts: SidecarFacts, under protection: Protection) {
    self.init(protection: protection)
    values[Field.sidecarTaken] = facts.taken.map { Array($0.description.utf8) }
    values[Field.position] = facts.position.map { Array($0.description.utf8) }
    if !facts.caption.isEmpty { values[Annotations.caption] = Array(facts.caption.utf8) }
  }

  /// Google numbers namesakes anew in each Takeout, so a later one's sidecar may be another picture's.
  init(_ sidecar: TakeoutJSON.Sidecar, under protection: Protection) {
    self.init(sidecar.facts, under: protection)
    needsSameDate = true
    if sidecar.isFavorite { values[Field.favorite] = [] }
    if sidecar.isArchived { values[Field.tag("archived")] = [] }
  }

  init(album: Name, under protection: Protection) {
    self.init(protection: protection, values: [Field.album(album): []])
  }
}
