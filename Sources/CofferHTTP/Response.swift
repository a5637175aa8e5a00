import CofferSystem

package struct Response: Sendable {
  package enum Content: Sendable {
    case bytes([UInt8])
    /// Asked for what follows an offset, as fast as the client takes it. Nothing means the end,
    /// and an error cuts the connection, so that the client never takes a part for the whole.
    case stream(size: Int?, @Sendable (_ offset: Int) throws -> [UInt8])
  }

  package var status: Int
  package var headers: [String: String]
  package var content: Content

  package init(_ status: Int = 200, type: String? = nil, _ content: Content = .bytes([])) {
    self.status = status
    headers = type.map { ["Content-Type": $0] } ?? [:]
    self.content = content
  }

  /// Something of `size` bytes, or the part of it that the request's `Range` asks for.
  ///
  /// - Parameter read: Returns the start of a range: at least a byte of it.
  package init(
    to request: HTTPRequest, type: String, size: Int,
    read: @escaping @Sendable (Range<Int>) throws -> [UInt8]
  ) {
    let asked = request.header("range").flatMap { Self.range($0, in: size) }
    let range = asked ?? 0..<size
    self.init(
      asked == nil ? 200 : range.isEmpty ? 416 : 206, type: type,
      .stream(size: range.count) { try read(range.dropFirst($0)) })
    headers["Accept-Ranges"] = "bytes"
    if asked != nil {
      let part = range.isEmpty ? "*" : "\(range.lowerBound)-\(range.upperBound - 1)"
      headers["Content-Range"] = "bytes \(part)/\(size)"
    }
  }

  /// Empty if it lies past the end. Nil for several ranges or nonsense, which RFC 9110 lets a
  /// server ignore.
  private static func range(_ header: String, in size: Int) -> Range<Int>? {
    guard header.lowercased().hasPrefix("bytes=") else { return nil }
    let ends = header.dropFirst(6).split(separator: "-", omittingEmptySubsequences: false)
    guard ends.count == 2, ends.joined().utf8.allSatisfy({ (48...57).contains($0) }) else {
      return nil
    }
    let numbers = ends.map { $0.isEmpty ? nil : Int($0) ?? Int.max }
    guard let first = numbers[0] else { return numbers[1].map { max(0, size - $0)..<size } }
    let last = numbers[1] ?? Int.max
    guard first <= last else { return nil }
    return min(first, size)..<min(last, size - 1) + 1
  }
}
