/// A section of the manual page that no command accounts for, such as `ENVIRONMENT`.
package struct ManualSection: Sendable {
  let title: String
  let text: String
  let definitions: [Definition]

  /// - Parameter entries: Terms and their meanings, listed after `text`.
  package init(_ title: String, _ text: String = "", entries: KeyValuePairs<String, String> = [:]) {
    self.title = title
    self.text = text
    definitions = entries.map { Definition(term: $0.key, meaning: $0.value) }
  }
}
