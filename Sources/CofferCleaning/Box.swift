/// A box of an ISO media file.
struct Box {
  let name: String
  let start: Int
  let body: Range<Int>

  var size: Int { body.upperBound - start }

  /// Those in `range`, up to the first thing that is none.
  static func all(in range: Range<Int>, of file: Bytes) -> [Box] {
    var boxes: [Box] = []
    while let box = try? Box(
      at: boxes.last?.body.upperBound ?? range.lowerBound, before: range.upperBound, of: file)
    {
      boxes.append(box)
    }
    return boxes
  }

  private init(at start: Int, before end: Int, of file: Bytes) throws {
    let stated = try file.number(at: start, size: 4)
    let header = stated == 1 ? 16 : 8
    let size =
      switch stated {
      case 0: end - start
      case 1: try file.number(at: start + 8, size: 8)
      default: stated
      }
    guard size >= header, size <= end - start else { throw NotUnderstood() }
    (name, self.start, body) = (try file.name(at: start + 4), start, start + header..<start + size)
  }
}
