import CofferKit
import CofferSystem

/// Reads a file of variables: lines of `NAME=VALUE`, with or without `export`, and comments after `#`.
///
/// A value may be in quotes, and may then span lines; in double ones, `\n`, `\"` and `\\` are escapes.
/// It is a reference if it begins with `coffer://`, and otherwise a ``Template``. Nothing else is expanded.
/// No message repeats a line, which may hold a secret.
package struct EnvFile {
  package private(set) var variables: [(name: [UInt8], value: Template)] = []
  private var rest: ArraySlice<UInt8>
  private var line = 1

  package init(parsing text: [UInt8]) throws {
    try Template.requireText(text[...])
    rest = text.dropFirst(text.starts(with: [0xef, 0xbb, 0xbf]) ? 3 : 0)
    while true {
      rest = rest.drop(while: \.isBlank)
      guard let first = rest.first else { return }
      if first != 10 && first != UInt8(ascii: "#") {
        let (name, start) = (try readName(), line)
        variables.append((name, try readValue(inLine: start)))
      }
      rest = rest.drop { $0 != 10 }.dropFirst()
      line += 1
    }
  }

  private mutating func readName() throws -> [UInt8] {
    let before = rest.prefix { $0 != UInt8(ascii: "=") && $0 != 10 }
    let words = before.split(whereSeparator: \.isBlank)
    rest = rest[before.endIndex...]
    guard rest.popFirst() == UInt8(ascii: "="), let name = words.last,
      words.count == 1 || words.count == 2 && words[0].elementsEqual("export".utf8)
    else { throw mistake("it is not NAME=VALUE. Mend it, or begin it with # to pass it over.") }
    return Array(name)
  }

  private mutating func readValue(inLine start: Int) throws -> Template {
    let quote = rest.first { !$0.isBlank }
    let isQuoted = quote == UInt8(ascii: "\"") || quote == UInt8(ascii: "'")
    let text = isQuoted ? try readQuoted() : try readBare()
    guard !text.starts(with: Reference.scheme) else {
      return Template(Reference(parsing: text.dropFirst(Reference.scheme.count), line: start))
    }
    let template = try Template(parsing: text, firstLine: start)
    guard !template.hasBareReference else {
      throw mistake("a reference is only a part of the value. Write it as {{ coffer://PATH }}.")
    }
    return template
  }

  /// A comment begins at a `#` that follows a space.
  private func readBare() throws -> ArraySlice<UInt8> {
    let all = rest.prefix { $0 != 10 }
    let comment = all.indices.dropFirst().first {
      all[$0] == UInt8(ascii: "#") && all[$0 - 1].isBlank
    }
    if let comment, all[..<comment].drop(while: \.isBlank).starts(with: Reference.scheme),
      all[(comment + 1)...].first?.isBlank == false
    {
      throw mistake(
        "the # may begin a comment, or be part of the path. Put the reference in quotes.")
    }
    return all[..<(comment ?? all.endIndex)].drop(while: \.isBlank).withoutTrailingBlanks
  }

  private mutating func readQuoted() throws -> ArraySlice<UInt8> {
    rest = rest.drop(while: \.isBlank)
    let (quote, backslash) = (rest.removeFirst(), UInt8(ascii: "\\"))
    // A path has escapes of its own.
    let hasEscapes = quote == UInt8(ascii: "\"") && !rest.starts(with: Reference.scheme)
    let escapes = [UInt8(ascii: "n"): 10, quote: quote, backslash: backslash]
    var (text, lines) = ([UInt8](), 0)
    while let byte = rest.popFirst() {
      if byte == quote {
        line += lines
        guard [nil, 10, UInt8(ascii: "#")].contains(rest.first { !$0.isBlank }) else {
          throw mistake(
            "there is more after the closing quote. Put all of the value in the quotes.")
        }
        return text[...]
      }
      if byte == 10 { lines += 1 }
      if hasEscapes, byte == backslash, let meant = rest.first.flatMap({ escapes[$0] }) {
        text.append(meant)
        rest.removeFirst()
      } else if byte != 13 || rest.first != 10 {
        text.append(byte)
      }
    }
    throw mistake("a quote is never closed. Close it.")
  }

  private func mistake(_ what: String) -> CofferError {
    CofferError(.invalid, "Line \(line): \(what)")
  }
}
