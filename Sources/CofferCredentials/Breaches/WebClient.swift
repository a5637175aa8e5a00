internal import CCurl
import CofferSystem

/// Fetches pages through libcurl, over one connection where it can. For one thread.
@safe final class WebClient {
  struct Answer {
    let status: Int
    /// The seconds that the server asks to be left alone for, or 0.
    let retryAfter: Int
    let body: ArraySlice<UInt8>
  }

  /// What libcurl says went wrong.
  struct Failure: Error {
    let cause: String
  }

  // Sound: the handle is this object's alone, and is closed once.
  private let handle: OpaquePointer
  private var buffer = [UInt8](repeating: 0, count: 4 << 20)

  /// Nil if libcurl is not installed.
  init?(userAgent: String, header: String) {
    guard let handle = unsafe coffer_curl_open(userAgent, header) else { return nil }
    unsafe self.handle = handle
  }

  deinit { unsafe coffer_curl_close(handle) }

  func get(_ url: String, until stop: Cancellation) throws -> Answer {
    var stop = stop
    let capacity = buffer.count
    // Sound: the pointers are used only during the call, and the text of a failure is static.
    let answer = unsafe withUnsafeMutablePointer(to: &stop) { context in
      unsafe coffer_curl_get(
        handle, url, &buffer, capacity,
        { unsafe (try? $0?.assumingMemoryBound(to: Cancellation.self).pointee.check()) == nil },
        context)
    }
    try stop.check()
    if let cause = unsafe answer.failure { throw Failure(cause: unsafe String(cString: cause)) }
    return unsafe Answer(
      status: answer.status, retryAfter: answer.retry_after,
      body: Array(buffer[..<answer.size])[...])
  }
}
