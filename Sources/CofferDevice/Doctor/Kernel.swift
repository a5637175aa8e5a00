import CofferSystem

/// What the kernel tells through procfs and sysfs. Whatever cannot be read is nil.
struct Kernel {
  let proc: FilePath
  let sys: FilePath
  let files: any FileLayer

  func text(_ path: FilePath) -> String? {
    (try? files.read(path, limit: 4 << 20)).map {
      String(decoding: $0.withoutFinalLineEnd, as: UTF8.self)
    }
  }

  /// The lines of a table in procfs, as fields. A blank within a field is written in octal there.
  func table(_ name: String) -> [[String]]? {
    text(proc.appending(name))?.utf8.split(separator: UInt8(ascii: "\n")).map { line in
      line.split(whereSeparator: " \t".utf8.contains).map(Self.unescaped)
    }
  }

  func entries(_ folder: FilePath) -> [String]? {
    (try? files.list(folder))?.map { String(decoding: $0, as: UTF8.self) }
  }

  private static func unescaped(_ field: Substring.UTF8View) -> String {
    var bytes: [UInt8] = []
    var rest = field
    while let byte = rest.popFirst() {
      if byte == UInt8(ascii: "\\"),
        let value = UInt8(String(decoding: rest.prefix(3), as: UTF8.self), radix: 8)
      {
        bytes.append(value)
        rest = rest.dropFirst(3)
      } else {
        bytes.append(byte)
      }
    }
    return String(decoding: bytes, as: UTF8.self)
  }
}
