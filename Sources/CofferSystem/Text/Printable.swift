extension Collection<UInt8> {
  /// The bytes as text that is safe to send to a terminal: control codes, marks that reorder text
  /// and bytes that are not UTF-8 are written `\xHH`.
  @inlinable
  package var printable: String { printable(keeping: []) }

  /// Like ``printable``, but the ASCII control codes in `kept` stay as they are.
  @inlinable
  package func printable(keeping kept: [UInt8]) -> String {
    ArraySlice(self).escaped(keeping: kept)
  }
}

extension ArraySlice<UInt8> {
  @usableFromInline
  func escaped(keeping kept: [UInt8]) -> String {
    if allSatisfy({ (0x20..<0x7f).contains($0) }) { return String(decoding: self, as: UTF8.self) }
    var text: [UInt8] = []
    var parser = UTF8.ForwardParser()
    var input = makeIterator()
    var rest = self[...]
    while true {
      let length: Int
      var isSafe = false
      switch parser.parseScalar(from: &input) {
      case .emptyInput: return String(decoding: text, as: UTF8.self)
      case .error(let count): length = count
      case .valid(let encoded):
        length = encoded.count
        let scalar = UTF8.decode(encoded)
        isSafe = !scalar.steersTerminal || kept.contains { UInt32($0) == scalar.value }
      }
      for byte in rest.prefix(length) {
        if isSafe { text.append(byte) } else { text += "\\x\([byte].hex)".utf8 }
      }
      rest = rest.dropFirst(length)
    }
  }
}

extension Unicode.Scalar {
  /// Whether a terminal acts on this character in place of showing it.
  package var steersTerminal: Bool {
    switch value {
    case 0..<0x20, 0x7f...0x9f, 0x2028...0x202e, 0x2066...0x2069: true
    default: false
    }
  }
}

extension BidirectionalCollection<UInt8> {
  /// The bytes without the start of a UTF-8 character whose end has yet to come.
  package var withoutUnfinishedCharacter: SubSequence {
    let continuing = suffix(3).reversed().prefix { $0 & 0xc0 == 0x80 }.count
    guard let lead = dropLast(continuing).last, (0xc2...0xf4).contains(lead),
      (~lead).leadingZeroBitCount > continuing + 1
    else { return self[...] }
    return dropLast(continuing + 1)
  }

  /// The bytes without one final LF or CR LF.
  package var withoutFinalLineEnd: SubSequence {
    guard last == UInt8(ascii: "\n") else { return self[...] }
    return dropLast(dropLast().last == UInt8(ascii: "\r") ? 2 : 1)
  }
}
