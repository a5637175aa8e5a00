import CofferKit
import CofferSystem

extension Vault {
  /// Stores files as the app does, in one request.
  @discardableResult
  package func upload(
    _ files: [(path: ItemPath, bytes: [UInt8])], in folder: ItemPath = .top,
    keeping: Keeping = .usual, meanwhile: @escaping () throws -> Void = {}
  ) throws -> [PutStreams.Stored] {
    let date = Timestamp(Instant(seconds: 1_000_000_000))
    let request = PutStreams(
      files.map { PutStreams.File($0.path.names, date: date, size: $0.bytes.count) }, in: folder,
      keeping: keeping)
    let bytes = ByteStream(files.flatMap(\.bytes)[...])
    var interruption = Optional(meanwhile)
    return try perform(request) { buffer, range in
      try interruption.take()?()
      return try bytes.read(into: &buffer, range)
    }
  }
}
