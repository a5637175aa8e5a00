/// The index with which a JPEG lists the pictures that follow it (CIPA DC-007).
struct MultiPicture {
  static let label = "MPF\0"
  private static let countLimit = 16

  private let kindOfFirst: Int
  let others: [(kind: Int, bytes: ArraySlice<UInt8>)]

  /// - Parameter index: A part of `file`, with the same indices.
  init(index: ArraySlice<UInt8>, in file: ArraySlice<UInt8>) throws {
    let bytes = Bytes(index, isLittleEndian: index.has("II"))
    let directory = try bytes.number(at: 4, size: 4)
    let entries = (0..<(try bytes.number(at: directory, size: 2))).map { directory + 2 + 12 * $0 }
    guard let list = try entries.first(where: { try bytes.number(at: $0, size: 2) == 0xb002 })
    else { throw NotUnderstood() }
    let count = min(try bytes.number(at: list + 4, size: 4) / 16, Self.countLimit)
    let start = try bytes.number(at: list + 8, size: 4)
    // The top bits would make it the parent of pictures that may not follow.
    kindOfFirst = try bytes.number(at: start, size: 4) & 0x3fff_ffff
    others = try (0..<count).dropFirst().map { number in
      let entry = start + 16 * number
      let offset = try bytes.number(at: entry + 8, size: 4)
      return (
        try bytes.number(at: entry, size: 4) & 0x3fff_ffff,
        file[index.startIndex...].dropFirst(offset)
      )
    }
  }

  /// The body of a segment that is to be put into the first picture at `place`.
  func index(at place: Int, ofFirst size: Int, others: [(kind: Int, size: Int)]) -> [UInt8] {
    func words(_ values: Int...) -> [UInt8] { values.flatMap { bigEndian($0, size: 4) } }
    let count = others.count + 1
    var index = Array("\(Self.label)MM\0*".utf8) + words(8) + [0, 3]
    index += words(0xb000_0007, 4) + "0100".utf8
    index += words(0xb001_0004, 1, count, 0xb002_0007, 16 * count, 50, 0)
    let firstSize = size + 4 + index.count + 16 * count
    index += words(kindOfFirst, firstSize, 0, 0)
    // Offsets count from behind the segment's marker, length and label.
    var offset = firstSize - place - 8
    for other in others {
      index += words(other.kind, other.size, offset, 0)
      offset += other.size
    }
    return index
  }
}
