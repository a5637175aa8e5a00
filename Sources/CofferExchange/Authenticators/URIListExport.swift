import CofferCredentials
import CofferModel
import CofferSystem

extension ExportFormat {
  /// One URI to a line, for each one-time code. An HOTP URI has the counter of its next code.
  static let otpauth = ExportFormat("otpauth", suffix: "txt") { exporter in
    let unreadable = try exporter.items { dumped in
      guard var item = ExportedItem(dumped), item.type != .folder else { return }
      guard !item.isTrashed else { return exporter.omit("what is in the trash", of: item) }
      guard let code = item.take("otp", { try? OneTimeCode(parsing: $0) }) else {
        return exporter.omit("items with no one-time code", of: item)
      }
      try exporter.write(code.named(after: item.item).uri + "\n")
      exporter.count += 1
      let lists = [item.folder, item.item.tags, item.item.urls, item.fields.map(\.name)]
      if lists.contains(where: { !$0.isEmpty }) || !item.files.isEmpty {
        exporter.omit("folders, tags, attachments and all fields but the code", of: item)
      }
    }
    exporter.failures += unreadable
  }
}
