internal import CZlib

/// The gzip format, by zlib.
package enum Gzip {
  /// The largest window, with gzip's header and checksum around the data.
  private static let window: Int32 = 15 + 16

  package static func unpack(_ packed: ArraySlice<UInt8>, limit: Int = unpackedLimit) throws
    -> [UInt8]
  {
    try run(on: packed, limit: limit) {
      inflateInit2_($0, window, ZLIB_VERSION, Int32(MemoryLayout<z_stream>.size))
    } step: {
      inflate($0, Z_NO_FLUSH)
    } end: {
      inflateEnd($0)
    }
  }

  package static func pack(_ bytes: ArraySlice<UInt8>) throws -> [UInt8] {
    try run(on: bytes, limit: .max) {
      deflateInit2_(
        $0, Z_BEST_SPEED, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY, ZLIB_VERSION,
        Int32(MemoryLayout<z_stream>.size))
    } step: {
      deflate($0, Z_FINISH)
    } end: {
      deflateEnd($0)
    }
  }

  private static func run(
    on input: ArraySlice<UInt8>, limit: Int, start: (z_streamp) -> Int32,
    step: (z_streamp) -> Int32, end: (z_streamp) -> Int32
  ) throws -> [UInt8] {
    guard let count = uInt(exactly: input.count) else { throw CodecError.tooLarge }
    // zlib keeps the stream's address.
    let stream = z_streamp.allocate(capacity: 1)
    let part = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: 256 << 10)
    stream.initialize(to: z_stream())
    defer {
      _ = end(stream)
      stream.deallocate()
      part.deallocate()
    }
    return try input.withUnsafeBufferPointer { input in
      var (output, status) = ([UInt8](), start(stream))
      stream.pointee.next_in = UnsafeMutablePointer(mutating: input.baseAddress)
      stream.pointee.avail_in = count
      while status == Z_OK {
        (stream.pointee.next_out, stream.pointee.avail_out) = (part.baseAddress, uInt(part.count))
        status = step(stream)
        output += UnsafeBufferPointer(rebasing: part.dropLast(Int(stream.pointee.avail_out)))
        guard output.count <= limit else { throw CodecError.tooLarge }
      }
      guard status == Z_STREAM_END else {
        throw CodecError.damaged("Its compressed data is damaged or cut short.")
      }
      return output
    }
  }
}
