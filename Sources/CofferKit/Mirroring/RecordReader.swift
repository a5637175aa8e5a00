import CofferBlocks
import CofferCatalog
import CofferExchange
import CofferLedger
import CofferSystem

/// Gives a record's present values as a mirror is to have them.
struct RecordReader {
  /// A phone's AutoFill loads the whole file, and has little memory.
  static let attachmentLimit = 1 << 20

  let document: KeePassDocument
  let reader: StreamReader

  /// - Parameter isThere: Whether the mirror has brought an attachment that is over the limit itself.
  func version(of open: OpenRecord, keepingLarge isThere: (_ field: Name, _ size: Int) -> Bool)
    throws
    -> IncomingItem.Version
  {
    let item = try Item(open, at: .top)
    var version = IncomingItem.Version(title: Name(open[Field.title]?.data ?? []))
    (version.time, version.username) = (item.modified.instant, item.exactUsername ?? "")
    (version.urls, version.tags) = (item.exactURLs, item.exactTags)
    (version.isFavorite, version.kinds) = (item.isFavorite, item.customKinds)
    for value in open.record.values.sorted(by: { $0.field < $1.field }) {
      if let name = Field.secret.member(value.field) {
        version.fields.append((name.text, try open.shownText(of: value)))
      } else if let name = Field.attachment.member(value.field) {
        let file = try open.file(in: value)
        guard file.stream.size <= Self.attachmentLimit || isThere(value.field, file.stream.size)
        else {
          continue
        }
        var bytes: [UInt8] = []
        try reader.read(file, meter: nil) { bytes += $0 }
        version.attachments.append(IncomingItem.File(name, document.keep(bytes)))
      }
    }
    return version
  }
}

extension OpenRecord {
  /// Nil for a field that has been cleared, and for a file.
  func setting(of value: Value) -> Setting? {
    switch value.form {
    case .open: .open(ByteString(value.data))
    case .sealed: (try? plaintext(of: value)).map { .secret(ByteString($0)) }
    default: nil
    }
  }

  func hasConflict(since before: Record) -> Bool {
    conflicts.contains { record.heads(of: $0).map(\.edit) != before.heads(of: $0).map(\.edit) }
  }

  /// Whether its history has that value.
  func hasHad(_ setting: Setting, in field: Name) -> Bool {
    record.edits.contains {
      $0.values.contains { $0.field == field && self.setting(of: $0) == setting }
    }
  }
}
