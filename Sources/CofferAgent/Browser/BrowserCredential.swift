import CofferKit

/// What a browser shows to be let in.
package struct BrowserCredential: Codable, Sendable {
  package let id: String
  package let key: [UInt8]

  package init(id: String, key: [UInt8]) {
    self.id = id
    self.key = key
  }
}
