import CofferSystem

/// All of a request but its body.
package struct HTTPRequest: Sendable {
  package let method: String
  package let path: String
  package let query: Form
  /// With names in lower case.
  let headers: Form
  package let cookies: Form

  /// A header's value. Several of one name are joined, as HTTP has it.
  package func header(_ name: String) -> String? {
    let values = headers.all(name).map { String(decoding: $0, as: UTF8.self) }
    return values.isEmpty ? nil : values.joined(separator: ", ")
  }
}

/// Named values in the order given. A name may repeat.
package struct Form: Sendable {
  var pairs: [(name: String, value: [UInt8])] = []

  init() {}

  /// Reads `application/x-www-form-urlencoded`. A stray percent sign stands for itself.
  package init(decoding bytes: [UInt8]) {
    pairs = bytes.split(separator: UInt8(ascii: "&")).map { pair in
      let name = pair.prefix { $0 != UInt8(ascii: "=") }
      let value = pair.dropFirst(name.count + 1)
      return (String(decoding: Self.unescaped(name), as: UTF8.self), Self.unescaped(value))
    }
  }

  package subscript(name: String) -> [UInt8]? { pairs.first { $0.name == name }?.value }

  package func all(_ name: String) -> [[UInt8]] { pairs.filter { $0.name == name }.map(\.value) }

  private static func unescaped(_ text: ArraySlice<UInt8>) -> [UInt8] {
    ArraySlice(text.map { $0 == UInt8(ascii: "+") ? UInt8(ascii: " ") : $0 }).percentDecoded
  }
}
