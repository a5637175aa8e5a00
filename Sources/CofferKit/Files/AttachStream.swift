import CofferCatalog
import CofferLedger
import CofferSystem

/// Attaches a stream to an item. If its name is taken there, it gets a number.
package struct AttachStream: UploadRequest, WireRequest {
  package static let name = "item.attach-stream"
  package static let policy = Policy.use

  private let path: ItemPath
  private let fileName: Name
  /// By default the present one.
  private let date: Timestamp?

  package init(named fileName: Name, to path: ItemPath, date: Timestamp? = nil) {
    (self.fileName, self.path, self.date) = (fileName, path, date)
  }

  package func run(in vault: Vault, from source: Source) throws -> Item {
    let name = try OpenRecord.checked(fileName, as: "An attachment's name")
    return try vault.catalog.holdingBlocks {
      let side = try vault.catalog.read { try $0.tree.protection(of: $0.item(path).id).side }
      let contentWriter = ContentWriter(vault.catalog, total: nil)
      let file = try contentWriter.discardingOnError {
        try contentWriter.take(date: date?.instant ?? vault.now, for: side, from: source)
      }
      return try contentWriter.commit { transaction in
        var open = try transaction.snapshot.open(transaction.snapshot.item(path))
        var (free, number) = (name, 1)
        while open[Field.attachment(free)] != nil {
          number += 1
          free = name.numbered(number, isFile: true, limit: Change.nameLimit)
        }
        try open.set(Field.attachment(free), file: file)
        let saved = try transaction.save(open.finish(at: vault.now))
        return (try transaction.snapshot.describe(saved), [file])
      }
    }
  }
}
