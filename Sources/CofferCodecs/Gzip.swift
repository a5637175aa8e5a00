internal import CZlib
import CofferSystem

/// The gzip format, by zlib.
package enum Gzip {
  /// The largest window, with gzip's header and checksum around the data.
  private static let window: Int32 = 15 + 16

  /// The result ends only once its checksum has been found right, and `packed` read to its end.
  package static func unpack(_ packed: ByteStream) -> ByteStream {
    let zlib = Zlib(ending: inflateEnd) {
      inflateInit2_($0, window, ZLIB_VERSION, Int32(MemoryLayout<z_stream>.size))
    }
    return zlib.run(on: packed) { stream, _ in inflate(stream, Z_NO_FLUSH) }
  }

  package static func pack(_ bytes: ArraySlice<UInt8>) throws -> [UInt8] {
    let zlib = Zlib(ending: deflateEnd) {
      deflateInit2_(
        $0, Z_BEST_SPEED, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY, ZLIB_VERSION,
        Int32(MemoryLayout<z_stream>.size))
    }
    var packed: [UInt8] = []
    try zlib.run(on: ByteStream(bytes)) { deflate($0, $1 ? Z_FINISH : Z_NO_FLUSH) }
      .forEachPart { packed += $0 }
    return packed
  }
}

/// One of zlib's streams.
private final class Zlib {
  /// zlib keeps its address.
  private let stream = z_streamp.allocate(capacity: 1)
  private let end: (z_streamp) -> Int32
  private var status: Int32

  init(ending end: @escaping (z_streamp) -> Int32, start: (z_streamp) -> Int32) {
    stream.initialize(to: z_stream())
    self.end = end
    status = start(stream)
  }

  deinit {
    _ = end(stream)
    stream.deallocate()
  }

  func run(on input: ByteStream, step: @escaping (z_streamp, _ isInputOver: Bool) -> Int32)
    -> ByteStream
  {
    var rest: ArraySlice<UInt8> = []
    return ByteStream { [self] in
      if status == Z_STREAM_END {
        try input.skipRest()
        return nil
      }
      // With no input left, a step that can give nothing more fails.
      guard status == Z_OK else {
        throw CodecError.damaged("Its compressed data is damaged or cut short.")
      }
      if rest.isEmpty { rest = try input.next(atMost: Int(Int32.max)) ?? [] }
      let part = [UInt8](unsafeUninitializedCapacity: ByteRegion.partSize) { part, count in
        rest.withUnsafeBufferPointer { rest in
          stream.pointee.next_in = UnsafeMutablePointer(mutating: rest.baseAddress)
          stream.pointee.avail_in = uInt(rest.count)
          (stream.pointee.next_out, stream.pointee.avail_out) = (part.baseAddress, uInt(part.count))
          status = step(stream, rest.isEmpty)
        }
        count = part.count - Int(stream.pointee.avail_out)
      }
      rest = rest.suffix(Int(stream.pointee.avail_in))
      return part[...]
    }
  }
}
