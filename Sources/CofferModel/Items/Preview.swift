/// A picture or a film in a form that browsers show: the file itself, or a conversion of it.
package struct Preview: Equatable, Codable, Sendable {
  package let mimeType: String
  package let size: Int

  package init(mimeType: String, size: Int) { (self.mimeType, self.size) = (mimeType, size) }
}
