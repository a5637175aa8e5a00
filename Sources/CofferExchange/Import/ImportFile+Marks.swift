import CofferSystem

/// More for telling formats apart. None of these throws.
extension ImportFile {
  /// The name of its outermost element, if it starts as XML or HTML does.
  var xmlRoot: String? {
    var rest = start
    while rest.starts(with: "<?".utf8) || rest.starts(with: "<!".utf8) {
      let hasSubset = rest.first(where: "[>".utf8.contains) == UInt8(ascii: "[")
      let end = rest.starts(with: "<!--".utf8) ? "-->" : hasSubset ? "]>" : ">"
      guard let mark = rest.firstRange(of: end.utf8) else { return nil }
      rest = rest[mark.upperBound...].drop { $0 <= 32 }
    }
    guard rest.first == UInt8(ascii: "<") else { return nil }
    return rest.dropFirst().prefix { $0 > 32 && !"/>".utf8.contains($0) }.text
  }

  /// Whether it is text that, whatever its first character, does not go on as JSON does.
  var isOtherThanJSON: Bool {
    let marks = start.lazy.filter { $0 > 32 }.prefix(2).map { $0 }
    guard let first = marks.first, let second = marks.dropFirst().first else { return false }
    return first == UInt8(ascii: "{") && !"\"}".utf8.contains(second)
      || first == UInt8(ascii: "[") && !"\"{[]".utf8.contains(second)
  }
}
