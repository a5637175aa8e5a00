import CofferBlocks
import CofferCatalog
import CofferLedger
import CofferMedia
import CofferSystem

/// How an ``Examiner`` gets at stored bytes.
enum FileAccess {
  /// Whoever examines holds the blocks lock.
  case underLock(StreamReader)
  /// Each read takes that lock and looks where the file lies now, so long work holds nobody up.
  case byTurns(Catalog)

  func source(of subject: FileToExamine) -> MediaWorker.Source {
    { range, sink in try open(subject) { try $0.read($1, range: range, meter: nil, to: sink) } }
  }

  /// What has been derived from it so far. Nil if that is damaged.
  func derived(from subject: FileToExamine) throws -> [UInt8]? {
    try subject.file.derived == nil ? [] : open(subject) { try $0.derived(of: $1) }
  }

  private func open<Output>(
    _ subject: FileToExamine, _ body: (StreamReader, StoredFile) throws -> Output
  ) throws -> Output {
    try reading("'\(subject.path)'") {
      switch self {
      case .underLock(let reader): return try body(reader, subject.file)
      case .byTurns(let catalog):
        // As a result, an error of the worker's socket comes out as it is.
        return try catalog.holdingBlocks {
          let file = try catalog.read { snapshot in
            guard let record = try subject.record(in: snapshot.tree) else {
              throw CofferError.changedMeanwhile
            }
            return try snapshot.open(record).file(attachment: nil, at: subject.path)
          }
          return Result { try body(catalog.reader(), file) }
        }.get()
      }
    }
  }
}
