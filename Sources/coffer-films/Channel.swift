import CFFmpeg
import CofferWorker

/// FFmpeg's results: a negative number or a null pointer is a failure.
@discardableResult
func check(_ result: Int32) throws -> Int32 {
  guard result >= 0 else { throw Refusal() }
  return result
}

func check<Value>(_ result: Value?) throws -> Value {
  guard let result else { throw Refusal() }
  return result
}

/// What FFmpeg takes for a file: it reads the job's film, or writes the job's output.
final class Channel {
  private(set) var context: UnsafeMutablePointer<AVIOContext>?
  /// While it is set, nothing more is handed over. An MP4's index has lengths that are filled in
  /// last, and the client allows that only at the start of a file.
  var isHolding = false
  private let job: Job
  private var position = 0
  private var sent = 0
  private var held: [UInt8] = []

  init(_ job: Job, writing: Bool) throws {
    self.job = job
    let size = writing ? 32 << 10 : 256 << 10
    let buffer = try check(av_malloc(size)).assumingMemoryBound(to: UInt8.self)
    context = try check(
      avio_alloc_context(
        buffer, Int32(size), writing ? 1 : 0, Unmanaged.passUnretained(self).toOpaque(),
        { channel, bytes, count in
          Channel.at(channel)?.read(.init(start: bytes, count: Int(count))) ?? coffer_av_failure
        },
        { channel, bytes, count in
          Channel.at(channel)?.write(.init(start: bytes, count: Int(count))) ?? coffer_av_failure
        },
        { channel, offset, whence in Channel.at(channel)?.seek(to: offset, whence) ?? -1 }))
  }

  deinit {
    av_free(context?.pointee.buffer)
    avio_context_free(&context)
  }

  /// Hands over all that has been written.
  func flush() throws {
    try job.write(held, at: sent)
    sent += held.count
    held = []
  }

  private static func at(_ pointer: UnsafeMutableRawPointer?) -> Channel? {
    pointer.map { Unmanaged<Channel>.fromOpaque($0).takeUnretainedValue() }
  }

  private func read(_ buffer: UnsafeMutableRawBufferPointer) -> Int32 {
    let count = min(buffer.count, job.request.size - position)
    guard count > 0 else { return coffer_av_end }
    do { try job.read(into: .init(rebasing: buffer[..<count]), at: position) } catch {
      return coffer_av_failure
    }
    position += count
    return Int32(count)
  }

  private func write(_ bytes: UnsafeRawBufferPointer) -> Int32 {
    let start = position - sent
    guard start <= held.count else { return coffer_av_failure }
    do {
      if start < 0 {
        try job.write(Array(bytes), at: position)
      } else {
        held.replaceSubrange(start..<min(held.count, start + bytes.count), with: bytes)
        if !isHolding { try flush() }
      }
    } catch { return coffer_av_failure }
    position += bytes.count
    return Int32(bytes.count)
  }

  private func seek(to offset: Int64, _ whence: Int32) -> Int64 {
    if whence & AVSEEK_SIZE != 0 { return Int64(job.request.size) }
    guard whence & ~AVSEEK_FORCE == SEEK_SET, offset >= 0 else { return -1 }
    position = Int(offset)
    return offset
  }
}
