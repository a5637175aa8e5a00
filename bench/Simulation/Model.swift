import CofferKit
import CofferKitTestSupport

/// What must have survived. Every value that is saved is a text that occurs only once.
struct Model {
  struct Value {
    let item: String
    /// Nil for a file's content.
    let field: String?
    /// Whether a device that had it has set the field again.
    var isReplaced = false
    /// Whether a device that had it has deleted the item.
    var isDeleted = false
  }

  private(set) var values: [String: Value] = [:]
  /// The files that a device changed without having their content, so that a purge may take it.
  var excused: Set<String> = []

  mutating func saved(_ text: String, in item: String, field: String?) {
    values[text] = Value(item: item, field: field)
  }

  /// A device is about to set a field, or with nil to delete the item.
  mutating func willOverrule(_ field: String?, of item: Item, in vault: Vault) throws {
    for text in try Self.texts(of: item, in: vault).all {
      if field == nil { values[text]?.isDeleted = true }
      if let field, values[text]?.field == field { values[text]?.isReplaced = true }
    }
  }

  /// What is wrong with a vault that has heard everything.
  func faults(in vault: Vault) throws -> [String] {
    let live = try vault.items(recursively: true).filter { $0.type != .folder }
    let found = Dictionary(
      uniqueKeysWithValues: try live.map { ($0.id, try Self.texts(of: $0, in: vault)) })
    var faults: [String] = []
    for (text, value) in values where !value.isDeleted {
      let texts = found[value.item]
      // A value that was replaced may be in the trash with one that a deletion knew of.
      if texts == nil && value.isReplaced { continue }
      if (value.isReplaced ? texts?.all : texts?.current)?.contains(text) != true {
        faults.append("\(text) is lost")
      }
    }
    for item in live where item.type == .file && !excused.contains(item.id) {
      guard
        let text = values.first(where: { $0.value.item == item.id && $0.value.field == nil })?.key
      else { continue }
      if (try? vault.bytes(of: item.byID)) != Self.content(text) {
        faults.append("\(text) is not whole")
      }
    }
    return faults
  }

  /// From a few bytes to several blocks, which the size tells apart.
  static func content(_ text: String) -> [UInt8] {
    let number = Int(text.dropFirst()) ?? 0
    return noise(number + [0, 3000, 9000, 40_000][number % 4], seed: number)
  }

  /// The values in an item's history, and those in use or in conflict.
  private static func texts(of item: Item, in vault: Vault) throws -> (
    all: Set<String>, current: Set<String>
  ) {
    let history = try vault.history(of: item.byID, reveal: true).map { revision in
      revision.fields.compactMap(\.value).map { Name($0).text }
    }
    var current = history.last ?? []
    if !item.conflicts.isEmpty {
      current += try vault.conflicts(reveal: true).filter { $0.item.id == item.id }.flatMap(
        \.choices
      )
      .compactMap(\.value).map { Name($0).text }
    }
    if let size = item.content?.size { current.append("v\(size % 1000)") }
    return (Set(history.joined()).union(current), Set(current))
  }
}

extension Item {
  var byID: ItemPath { ItemPath(parsing: Array(id.utf8)) }
}
