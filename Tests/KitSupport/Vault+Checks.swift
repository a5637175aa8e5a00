import CofferCrypto
import CofferKit
import CofferSystem
import CofferTestSupport

extension Vault {
  package func bytes(of path: ItemPath, attachment: String? = nil, range: Range<Int>? = nil) throws
    -> [UInt8]
  {
    var bytes: [UInt8] = []
    try read(path, attachment: attachment, range: range) { bytes += $0 }
    return bytes
  }

  package func text(of field: String? = nil, in path: ItemPath) throws -> String {
    String(decoding: try value(of: field, in: path), as: UTF8.self)
  }

  /// The path of every live item and folder, as they are listed.
  package func paths() throws -> [String] { try items(recursively: true).map { "\($0.path)" } }

  /// A line for each item, trashed ones too, with its fields and a hash of each of its files.
  /// Vaults that hold the same have the same summary, whatever their ids and times, and whatever
  /// each device keeps in its own trash.
  package func summary() throws -> [String] {
    var lines: [String] = []
    let failures = try Dump(of: self).visit { dumped in
      guard let current = dumped.revisions.last, !dumped.item.isProtected,
        dumped.item.keptBecause == nil
      else { return }
      let item = dumped.item
      var parts = ["\(item.path)", item.trashed == nil ? "live" : "trashed", item.username ?? ""]
      parts += current.fields.map { "\($0.name)=\(sha256($0.value ?? []).prefix(4).hex)" }
      for file in (item.content == nil ? [] : [Item.File?.none]) + item.attachments {
        var bytes: [UInt8] = []
        try dumped.read(current.number, file) { bytes += $0 }
        parts.append(sha256(bytes).prefix(4).hex)
      }
      lines.append(parts.joined(separator: " "))
    }
    if let failure = failures.first { throw failure }
    return lines.sorted()
  }
}

/// The error with which `body` fails, or nil if it succeeds. CofferKit throws no other type.
package func failure<Result>(of body: () throws -> Result) -> CofferError? {
  do {
    _ = try body()
    return nil
  } catch {
    guard let error = error as? CofferError else { fatalError("not a CofferError: \(error)") }
    return error
  }
}

/// Bytes that look random, and are the same on every run.
package func noise(_ count: Int, seed: Int = 0) -> [UInt8] {
  var generator = SeededGenerator(seed: seed)
  return generator.bytes(count)
}
