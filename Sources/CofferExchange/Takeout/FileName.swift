import CofferModel

/// The parts of a name such as `Lake(2).jpg`, where the number tells apart files of one name.
package struct FileName {
  package let stem: ArraySlice<UInt8>
  /// With its brackets, or empty.
  package let number: ArraySlice<UInt8>
  /// With its dot, or empty.
  package let suffix: ArraySlice<UInt8>

  package init(_ name: Name) {
    let dot = name.bytes.lastIndex(of: UInt8(ascii: ".")) ?? name.bytes.endIndex
    let front = name.bytes[..<dot]
    var end = dot
    if front.last == UInt8(ascii: ")"), let opening = front.lastIndex(of: UInt8(ascii: "(")),
      case let digits = front[(opening + 1)...].dropLast(), !digits.isEmpty,
      digits.allSatisfy({ (48...57).contains($0) })
    {
      end = opening
    }
    (stem, number, suffix) = (front[..<end], front[end...], name.bytes[dot...])
  }

  /// In lower case, and without its dot.
  package var ending: String { suffix.dropFirst().text.lowercased() }

  /// - Parameter ending: In lower case.
  package static func hasEnding(_ name: Name, _ ending: String) -> Bool {
    let tail = name.bytes.suffix(ending.utf8.count + 1)
    // macOS leaves such a companion beside each file that it copies to another file system.
    return tail.first == UInt8(ascii: ".") && !name.bytes.starts(with: "._".utf8)
      && tail.dropFirst().lazy.map { $0 | 32 }.elementsEqual(ending.utf8)
  }
}
