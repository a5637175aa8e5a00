import CofferSystem

/// A folder as Bitwarden has it: one name, in which slashes show the nesting.
struct BitwardenFolder {
  let path: String
  let id: String

  init(_ path: String) { (self.path, id) = (path, bitwardenID(of: path)) }

  var isShortened: Bool { !BitwardenLimit.short.fits(path) }

  /// Long paths that start alike stay apart.
  var name: String { BitwardenLimit.short.shortened(path, mark: "… \(id.prefix(8))") }

  var json: JSON { ["id": .string(id), "name": .string(name)] }

  /// Bitwarden nests a folder only if those above it are there too.
  var ancestors: [BitwardenFolder] {
    let start = path.utf8.prefix(BitwardenLimit.short.bytes + 1)
    return start.indices.filter { start[$0] == .slash }.map {
      BitwardenFolder(String(decoding: start[..<$0], as: UTF8.self))
    }
  }

  /// The whole paths that these items have kept, by their shortened names.
  static func paths(namedIn items: [JSON]) -> [String: String] {
    let fields = items.flatMap(BitwardenField.all).filter { $0.name == BitwardenField.folder }
    return Dictionary(fields.map { (BitwardenFolder($0.value).name, $0.value) }) { first, _ in first
    }
  }
}
