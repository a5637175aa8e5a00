internal import CZip
import CofferSystem

/// Gives libzip the bytes of an archive, by the commands that `zip_source_function(3)` describes.
final class ZipSource {
  /// What reading last threw, which libzip can only report as a number.
  private(set) var failure: (any Error)?

  private let region: ByteRegion
  private var position = 0
  /// libzip asks for a few kilobytes at a time.
  private var ahead: (start: Int, bytes: [UInt8]) = (0, [])

  init(_ region: ByteRegion) { self.region = region }

  /// This object must outlive the result.
  func open(in zip: CofferZip) -> OpaquePointer? {
    zip.source_function_create(
      { context, data, size, command in
        guard let context else { return -1 }
        let data = UnsafeMutableRawBufferPointer(start: data, count: data == nil ? 0 : Int(size))
        return Int64(
          Unmanaged<ZipSource>.fromOpaque(context).takeUnretainedValue().obey(command, data))
      }, Unmanaged.passUnretained(self).toOpaque(), nil)
  }

  private func obey(_ command: zip_source_cmd_t, _ data: UnsafeMutableRawBufferPointer) -> Int {
    switch command {
    case ZIP_SOURCE_SUPPORTS: return Int(coffer_zip_seekable())
    case ZIP_SOURCE_OPEN: position = 0
    case ZIP_SOURCE_CLOSE, ZIP_SOURCE_FREE: break
    case ZIP_SOURCE_TELL: return position
    case ZIP_SOURCE_READ:
      do { return try read(into: data) } catch {
        failure = error
        return -1
      }
    case ZIP_SOURCE_SEEK:
      let target = coffer_zip()?.pointee.source_seek_compute_offset(
        UInt64(position), UInt64(region.size), data.baseAddress, UInt64(data.count), nil)
      guard let target, target >= 0 else { return -1 }
      position = Int(target)
    case ZIP_SOURCE_STAT:
      var status = data.load(as: zip_stat_t.self)
      (status.size, status.valid) = (UInt64(region.size), UInt64(ZIP_STAT_SIZE))
      data.storeBytes(of: status, as: zip_stat_t.self)
      return MemoryLayout<zip_stat_t>.size
    case ZIP_SOURCE_ERROR:
      data.storeBytes(of: (ZIP_ER_READ, Int32(0)), as: (Int32, Int32).self)
      return MemoryLayout<(Int32, Int32)>.size
    default: return -1
    }
    return 0
  }

  private func read(into data: UnsafeMutableRawBufferPointer) throws -> Int {
    let count = min(data.count, region.size - position)
    if position < ahead.start || position + count > ahead.start + ahead.bytes.count {
      ahead = (position, try region.bytes(in: position..<position + max(count, 64 << 10)))
    }
    ahead.bytes[(position - ahead.start)...].prefix(count).withUnsafeBytes(data.copyMemory)
    position += count
    return count
  }
}
