import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger

/// Tells what the bytes of a vault's files are. It reads each at most once.
final class HeldContents {
  private let reader: StreamReader
  private let meter: Meter
  private var known: [Identifier: IncomingItem.Content?] = [:]

  init(_ reader: StreamReader, _ monitor: Monitor) {
    (self.reader, meter) = (reader, Meter(monitor, total: nil))
  }

  /// Nil if the file is damaged.
  func content(of file: StoredFile) throws -> IncomingItem.Content? {
    if let content = known[file.stream.id] { return content }
    var content: IncomingItem.Content?
    do {
      var tally = IncomingItem.Content.Tally()
      try reader.read(file, meter: meter) { tally.add($0) }
      content = tally.finish()
    } catch  where CofferError(error).kind == .damaged {}
    known.updateValue(content, forKey: file.stream.id)
    return content
  }
}
