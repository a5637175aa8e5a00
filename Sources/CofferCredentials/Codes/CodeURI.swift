import CofferSystem

/// A URI of the shape `scheme://host/path?name=value&…`, as authenticators write them.
package struct CodeURI {
  /// In lower case.
  package let scheme: String
  let host: String
  /// With its escapes, since an escaped colon is not a separator.
  let path: ArraySlice<UInt8>
  private let parameters: [(name: String, value: ArraySlice<UInt8>)]

  /// A `#` starts no fragment: apps leave it unescaped in names.
  package init?(_ text: String) {
    let bytes = Array(text.trimmed.utf8)
    let head = bytes.prefix { $0 != UInt8(ascii: ":") }
    guard bytes.dropFirst(head.count).starts(with: "://".utf8) else { return nil }
    let place = bytes.dropFirst(head.count + 3).prefix { $0 != UInt8(ascii: "?") }
    let authority = place.prefix { $0 != .slash }
    scheme = String(decoding: head, as: UTF8.self).lowercased()
    host = authority.unescaped
    path = place.dropFirst(authority.count + 1)
    parameters = bytes[place.endIndex...].dropFirst().split(separator: UInt8(ascii: "&")).map {
      let name = $0.prefix { $0 != UInt8(ascii: "=") }
      // A URI that was copied from a page's source has "&amp;", and its settings still count.
      let known = name.unescaped.trimmed.lowercased().trimmingPrefix("amp;")
      return (String(known), $0.dropFirst(name.count + 1))
    }
  }

  /// What a message may call it. Nil if the question mark is missing, as the secret could then be
  /// in the label.
  package var name: String? { parameters.contains { $0.name == "secret" } ? path.unescaped : nil }

  /// Whether it is of a scheme that authenticators use.
  package var holdsCodes: Bool {
    ["otpauth", "apple-otpauth", "steam", "otpauth-migration"].contains(scheme)
  }

  /// - Parameter plusIsSpace: False for base64, in which apps leave a plus sign unescaped.
  package func parameter(_ name: String, plusIsSpace: Bool = true) throws -> String? {
    let values = parameters.filter { $0.name == name }.map { parameter in
      parameter.value.map { plusIsSpace && $0 == UInt8(ascii: "+") ? 32 : $0 }[...].unescaped
    }
    guard Set(values).count <= 1 else { throw OneTimeCodeError.contradiction }
    return values.first
  }
}

extension ArraySlice<UInt8> {
  var unescaped: String { String(decoding: percentDecoded, as: UTF8.self) }
}

extension String {
  /// With a percent escape for all but RFC 3986's unreserved characters and `@`.
  var escaped: String {
    utf8.map { byte in
      let isPlain =
        (48...57).contains(byte) || (97...122).contains(byte | 32) || "-._~@".utf8.contains(byte)
      return isPlain ? String(Unicode.Scalar(byte)) : "%" + [byte].hex.uppercased()
    }.joined()
  }
}
