import CofferKit
import CofferSystem

/// Stands for a value in the vault: `PATH` or `PATH:FIELD`.
package struct Reference: Hashable, Sendable {
  /// What comes before one in a file.
  static let scheme = Array("coffer://".utf8)

  package let path: ItemPath
  /// Nil for the main one.
  package let field: String?
  /// Of the file in which it stands, from 1.
  package let line: Int?

  /// Splits at the first colon that has no backslash before it.
  package init(parsing text: ArraySlice<UInt8>, line: Int? = nil) {
    var end = text.startIndex
    while end < text.endIndex, text[end] != UInt8(ascii: ":") {
      end += text[end] == UInt8(ascii: "\\") ? 2 : 1
    }
    path = ItemPath(parsing: Array(text[..<min(end, text.endIndex)]))
    field = end < text.endIndex ? text[(end + 1)...].text : nil
    self.line = line
  }

  /// A failure says in which line.
  package func value(in vault: any VaultAccess) throws -> [UInt8] {
    do { return try vault.perform(GetValue(of: field, in: path)) } catch let error as CofferError {
      throw line.map { error.introduced(by: "Line \($0):") } ?? error
    }
  }
}
