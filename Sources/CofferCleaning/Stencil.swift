/// A copy of a file that starts as zeros, into which only the wanted parts are let through, each at
/// its old place. So the file's offsets stay true, and no stale byte survives.
struct Stencil {
  let source: Bytes
  private var copy: [UInt8]
  private var end = 0
  /// Parts may overlap, but not so often that a small file takes long.
  private var allowance: Int

  init(over source: Bytes) {
    self.source = source
    copy = [UInt8](repeating: 0, count: source.count)
    allowance = 4 * source.count
  }

  /// Up to the end of the last part.
  var result: [UInt8] { Array(copy[..<end]) }

  mutating func keep(at offset: Int, count: Int) throws {
    try put(source.slice(at: offset, count: count), at: offset)
  }

  /// Fills `room` bytes with something else, and with `padding` where that is shorter.
  mutating func replace(at offset: Int, room: Int, with bytes: [UInt8], padding: UInt8 = 0) throws {
    guard bytes.count <= room, room <= source.count else { throw NotUnderstood() }
    try put((bytes + repeatElement(padding, count: room - bytes.count))[...], at: offset)
  }

  mutating func put(_ bytes: ArraySlice<UInt8>, at offset: Int) throws {
    _ = try source.slice(at: offset, count: bytes.count)
    try spend(bytes.count)
    copy.replaceSubrange(offset..<offset + bytes.count, with: bytes)
    end = max(end, offset + bytes.count)
  }

  /// Counts work on so many bytes.
  mutating func spend(_ count: Int) throws {
    allowance -= count
    guard allowance >= 0 else { throw NotUnderstood() }
  }
}
