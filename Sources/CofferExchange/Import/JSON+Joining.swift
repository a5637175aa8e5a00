import CofferSystem

extension JSON {
  /// The texts of those members that have one.
  func joining(_ keys: String, by separator: String) -> String {
    words(keys).compactMap { self[$0].text?.nonEmpty }.joined(separator: separator)
  }
}
