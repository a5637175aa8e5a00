/// Passes bytes on in pieces that end at multiples of 4 KiB, as ``DraftFile/bypassCache()`` wants.
package struct WholePages {
  private static let size = 4096

  /// What is held back: less than a page.
  package private(set) var rest: [UInt8] = []

  package init() {}

  package mutating func add(_ bytes: [UInt8], to sink: (ArraySlice<UInt8>) throws -> Void) rethrows
  {
    let head = bytes.prefix(Self.size - rest.count)
    rest += head
    guard rest.count == Self.size else { return }
    try sink(rest[...])
    let end = bytes.count - (bytes.count - head.count) % Self.size
    if end > head.count { try sink(bytes[head.count..<end]) }
    rest = Array(bytes[end...])
  }
}
