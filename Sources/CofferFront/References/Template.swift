import CofferKit
import CofferSystem

/// Text with references in it: `{{ coffer://PATH[:FIELD] }}`. All else is kept byte for byte, other
/// programs' braces too.
package struct Template: Sendable {
  /// The most bytes in a template or in a file of variables.
  package static let limit = 64 << 20

  enum Part {
    case text(ArraySlice<UInt8>)
    case reference(Reference)
  }

  private let parts: [Part]

  package init(_ reference: Reference) { parts = [.reference(reference)] }

  init(literal text: ArraySlice<UInt8>) { parts = [.text(text)] }

  package init(parsing text: ArraySlice<UInt8>, firstLine: Int = 1) throws {
    try Self.requireText(text)
    let (opening, closing) = (Array("{{".utf8), Array("}}".utf8))
    var (parts, rest, line) = ([Part](), text, firstLine)
    var unsearched = rest
    while let scheme = unsearched.position(of: Reference.scheme) {
      let before = rest[..<scheme].withoutTrailingBlanks
      let body = rest[(scheme + Reference.scheme.count)...]
      unsearched = body
      guard before.suffix(2).elementsEqual(opening) else { continue }
      line += before.count { $0 == 10 }
      guard let end = body.position(of: closing), !body[..<end].contains(10) else {
        throw CofferError(
          .invalid, "Line \(line): a reference has no closing braces. End it with }}.")
      }
      let reference = Reference(parsing: body[..<end].withoutTrailingBlanks, line: line)
      parts += [.text(before.dropLast(2)), .reference(reference)]
      rest = body[(end + 2)...]
      unsearched = rest
    }
    self.parts = parts + [.text(rest)]
  }

  /// Whether it has a reference with no braces around it, which ``filled(from:)`` leaves as it is.
  package var hasBareReference: Bool {
    parts.contains {
      if case .text(let text) = $0 { text.position(of: Reference.scheme) != nil } else { false }
    }
  }

  package var hasReferences: Bool {
    parts.contains { if case .reference = $0 { true } else { false } }
  }

  /// The text with each value in its place. What a value holds is never taken for a reference.
  package func filled(from vault: any VaultAccess) throws -> [UInt8] {
    var result: [UInt8] = []
    for part in parts {
      switch part {
      case .text(let text): result += text
      case .reference(let reference): result += try reference.value(in: vault)
      }
      guard result.count <= 4 * Self.limit else {
        throw CofferError(
          .invalid, "The result would be over \(4 * Self.limit >> 20) MiB. Split the template.")
      }
    }
    return result
  }

  /// In UTF-16 no reference would be seen.
  static func requireText(_ text: ArraySlice<UInt8>) throws {
    guard !text.contains(0) else {
      throw CofferError(.invalid, "It has zero bytes, as text in UTF-16 does. Save it as UTF-8.")
    }
  }
}

extension UInt8 {
  var isBlank: Bool { self == 32 || self == 9 || self == 13 }
}

extension ArraySlice<UInt8> {
  var withoutTrailingBlanks: Self {
    self[..<((lastIndex { !$0.isBlank }).map { $0 + 1 } ?? startIndex)]
  }
}
