import CofferSystem

/// All that a browser is told of a login.
package struct SiteLogin: Equatable, Sendable {
  package let id: String
  package let path: ItemPath
  package let username: String
  package let password: String
  /// Its one-time code of the moment, if it has one that follows the time.
  package let code: String?
}

/// A login that was typed into a page.
package struct TypedLogin: Sendable {
  package let url: String
  package let username: String
  package let password: String

  package init(url: String, username: String, password: String) {
    self.url = url
    self.username = username
    self.password = password
  }
}

extension SiteLogin: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      id: try reader.value(), path: try reader.value(), username: try reader.value(),
      password: try reader.value(), code: try reader.value() as String?)
  }

  package func write(to writer: inout ByteWriter) {
    writer.values(id, path, username, password, code)
  }
}

extension TypedLogin: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(url: try reader.value(), username: try reader.value(), password: try reader.value())
  }

  package func write(to writer: inout ByteWriter) { writer.values(url, username, password) }
}
