internal import CMicroHTTPD

// Requests out of libmicrohttpd's terms, and responses into them.

extension HTTPRequest {
  init(_ method: String, _ path: String, on connection: OpaquePointer) {
    var headers = Form(.HEADER_KIND, on: connection)
    headers.pairs = headers.pairs.map { ($0.name.lowercased(), $0.value) }
    self.init(
      method: method, path: path, query: Form(.GET_ARGUMENT_KIND, on: connection),
      headers: headers, cookies: Form(.COOKIE_KIND, on: connection))
  }
}

extension Form {
  fileprivate init(_ kind: MHD_ValueKind, on connection: OpaquePointer) {
    self.init()
    withUnsafeMutablePointer(to: &self) { form in
      _ = MHD_get_connection_values_n(
        connection, kind,
        { form, _, name, nameSize, value, valueSize in
          let name = UnsafeRawBufferPointer(start: name, count: nameSize)
          let value = UnsafeRawBufferPointer(start: value, count: valueSize)
          form?.assumingMemoryBound(to: Form.self).pointee.pairs
            .append((String(decoding: name, as: UTF8.self), Array(value)))
          return .YES
        }, form)
    }
  }
}

extension Response.Content {
  func make() -> OpaquePointer? {
    switch self {
    case .bytes(let bytes):
      return bytes.withUnsafeBytes {
        MHD_create_response_from_buffer(
          $0.count, UnsafeMutableRawPointer(mutating: $0.baseAddress), .RESPMEM_MUST_COPY)
      }
    case .stream(let size, let next):
      return MHD_create_response_from_callback(
        size.map(UInt64.init) ?? .max, 256 << 10,
        { feed, offset, buffer, room in
          guard let feed else { return Feed.failed }
          return Unmanaged<Feed>.fromOpaque(feed).takeUnretainedValue()
            .fill(UnsafeMutableRawBufferPointer(start: buffer, count: room), from: Int(offset))
        }, Unmanaged.passRetained(Feed(next)).toOpaque(),
        { feed in feed.map { Unmanaged<Feed>.fromOpaque($0).release() } })
    }
  }
}

/// Cuts a stream's parts to the size of libmicrohttpd's buffer.
private final class Feed {
  static let ended = -1
  static let failed = -2

  private let next: (Int) throws -> [UInt8]
  private var held: ArraySlice<UInt8> = []

  init(_ next: @escaping (Int) throws -> [UInt8]) { self.next = next }

  func fill(_ buffer: UnsafeMutableRawBufferPointer, from offset: Int) -> Int {
    do { if held.isEmpty { held = try next(offset)[...] } } catch { return Self.failed }
    let part = held.prefix(buffer.count)
    part.withUnsafeBytes(buffer.copyMemory)
    held = held.dropFirst(part.count)
    return part.isEmpty ? Self.ended : part.count
  }
}
