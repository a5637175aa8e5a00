import Glibc

/// A path in the file system. It is bytes, because a file's name need not be UTF-8.
package struct FilePath: Hashable, Sendable, CustomStringConvertible, ExpressibleByStringLiteral {
  package let bytes: [UInt8]

  package init(bytes: [UInt8]) { self.bytes = bytes }
  package init(_ text: String) { bytes = Array(text.utf8) }
  package init(stringLiteral text: String) { self.init(text) }

  /// The path as it is safe to print.
  package var description: String { bytes.printable }

  package var isAbsolute: Bool { bytes.first == .slash }

  /// The last component, ignoring final slashes. Empty for the root.
  package var name: [UInt8] { Array(bytes.split(separator: .slash).last ?? []) }

  /// The folder that holds this path.
  package var parent: FilePath {
    guard let last = bytes.split(separator: .slash).last else { return self }
    if last.startIndex == 0 { return "." }
    return FilePath(bytes: Array(bytes[..<max(1, last.startIndex - 1)]))
  }

  /// The empty path names no folder, so it stays empty and does not turn into the root.
  package func appending(_ name: some Sequence<UInt8>) -> FilePath {
    if bytes.isEmpty { return self }
    return FilePath(bytes: bytes + (bytes.last == .slash ? [] : [.slash]) + name)
  }

  package func appending(_ name: String) -> FilePath { appending(name.utf8) }

  /// This path from the root, with the working folder put before it if need be.
  package func absolute() throws -> FilePath {
    if isAbsolute || bytes.isEmpty { return self }
    guard let folder = getcwd(nil, 0) else {
      throw SystemError(code: errno, action: "find the working folder")
    }
    defer { free(folder) }
    return FilePath(bytes: [UInt8](cString: folder)).appending(bytes)
  }

  /// The path as C takes it. One with a zero byte becomes the empty path, which names no file.
  var cString: [CChar] {
    bytes.contains(0) ? [0] : bytes.map(CChar.init(truncatingIfNeeded:)) + [0]
  }
}

extension FilePath: BinaryCoded {
  package init(from reader: inout ByteReader) throws { self.init(bytes: Array(try reader.blob())) }
  package func write(to writer: inout ByteWriter) { writer.blob(bytes) }
}

extension UInt8 {
  package static var slash: UInt8 { UInt8(ascii: "/") }
}

extension [UInt8] {
  init(cString: UnsafePointer<CChar>) {
    self.init(UnsafeRawBufferPointer(start: cString, count: strlen(cString)))
  }
}
