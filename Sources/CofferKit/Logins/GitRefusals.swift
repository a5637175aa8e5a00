import CofferCatalog
import CofferCredentials
import CofferCrypto
import CofferLedger
import CofferSystem

/// The person's own logins that a host has refused to git here. The items are not touched.
struct GitRefusals: StoreState {
  static let label = "git-refusals"
  /// Beyond this the oldest is forgotten, which costs git one more refusal.
  fileprivate static let limit = 256

  /// The latest last.
  fileprivate var marks: [Identifier] = []

  init() {}
  init(from reader: inout ByteReader) throws { marks = try reader.list() }
  func write(to writer: inout ByteWriter) { writer.list(marks) }

  /// It is made from the password as it is sealed. So it ends with a new password, no guess can be
  /// tested against it, and it says nothing of an item that has been purged or locked away.
  static func mark(of sealed: Value, user: String?, at address: WebAddress) -> Identifier {
    let parts = ByteWriter.encode { writer in
      writer.blob(sealed.data)
      writer.text(user ?? "")
      writer.text(address.origin)
      for part in address.path { writer.blob(part) }
    }
    return Identifier(derivedAs: "git-refusal-v1", from: parts)
  }

  func contains(_ login: GitCandidate) -> Bool { marks.contains(login.mark) }
}

extension Snapshot {
  var gitRefusals: GitRefusals {
    get throws { try shared.state(GitRefusals.self) ?? GitRefusals() }
  }
}

extension Transaction {
  mutating func setRefused(_ isRefused: Bool, _ logins: [GitCandidate]) throws {
    var refusals = try snapshot.gitRefusals
    let changed = logins.filter { refusals.contains($0) != isRefused }.map(\.mark)
    guard !changed.isEmpty else { return }
    let marks =
      isRefused ? refusals.marks + changed : refusals.marks.filter { !changed.contains($0) }
    refusals.marks = marks.suffix(GitRefusals.limit)
    try setState(marks.isEmpty ? nil : refusals)
  }
}
