import CofferCatalog
import CofferCredentials
import CofferCrypto
import CofferLedger
import CofferSystem

/// The health of a vault's passwords. It holds none of them.
package struct Audit: Sendable {
  package struct Login: Sendable {
    package let item: Item
    /// The logarithm of the number of guesses that would find its password.
    package let bits: Int
    /// The same for logins that have the same password.
    let group: Int
    /// When the password was set.
    package let changed: Instant
    /// The seconds since then.
    package let age: Int
    /// Only if it was asked for.
    package let hash: PasswordHash?
  }

  /// A password is old after so many seconds, unless another age is given.
  package static let standardAge = 365 * 86_400

  /// The live logins that have a password, by path.
  package let logins: [Login]
  package let lockedFolders: [ItemPath]
  /// What could not be read.
  package let failures: [CofferError]

  package var weak: [Login] { logins.filter { $0.bits < Strength.floor } }

  package var reused: [[Login]] {
    Dictionary(grouping: logins, by: \.group).values.filter { $0.count > 1 }
      .sorted { $0[0].group < $1[0].group }
  }

  package func older(thanSeconds age: Int) -> [Login] { logins.filter { $0.age >= age } }

  /// Looks every password up. A login is in one list, or in neither because it is known to be safe.
  package func breaches(in source: any BreachSource) throws -> (
    found: [(login: Login, count: Int)], unchecked: [Login], failure: CofferError?
  ) {
    var counts: [PasswordHash: Int] = [:]
    var failure: CofferError?
    do { try source.look(up: Set(logins.compactMap(\.hash)).sorted(), into: &counts) } catch {
      if error is Cancelled { throw error }
      failure = CofferError(error)
    }
    let all = logins.map { (login: $0, count: $0.hash.flatMap { counts[$0] }) }
    return (
      all.map { ($0, $1 ?? 0) }.filter { $0.1 > 0 }, all.filter { $0.count == nil }.map(\.login),
      failure
    )
  }
}

extension Vault {
  /// Rates the password of each live login. What is in a locked folder is out of its sight.
  ///
  /// - Parameter withHashes: Whether to add what a search for breaches needs.
  package func audit(withHashes: Bool) throws -> Audit {
    let snapshot = try read { $0 }
    let (tree, isComplete) = (snapshot.tree, snapshot.isComplete)
    return try translatingErrors {
      let entries = tree.placed.filter {
        ($0.type == .login || tree.locks[$0.id]?.isOpen == false) && tree.isLive($0)
      }
      let byID = Dictionary(uniqueKeysWithValues: entries.map { ($0.id.description, $0) })
      let items = try entries.map { try snapshot.describe($0) }.sortedByPath
      var failures = isComplete ? [] : [CofferError.incompleteCatalog]
      var logins: [Audit.Login] = []
      var groups: [[UInt8]: Int] = [:]
      for item in items where item.type == .login {
        try monitor.cancellation.check()
        guard let open = try byID[item.id].map(storage.open),
          let head = open.record.heads(of: Field.secret("password")).last,
          let changed = open.record.edits.first(where: { $0.id == head.edit })?.time
        else { continue }
        do {
          var password = try reading("'\(item.path)'") { try open.plaintext(of: head.value) }
          defer { password.wipe() }
          if password.isEmpty { continue }
          let digest = sha256(password)
          groups[digest] = groups[digest] ?? groups.count
          let strength = Strength(of: SecretBytes(copying: password), related: item.words)
          logins.append(
            Audit.Login(
              item: item, bits: Int(strength.bits), group: groups[digest] ?? 0, changed: changed,
              age: Int(max(0, now.seconds - max(0, changed.seconds))),
              hash: withHashes ? PasswordHash(of: password) : nil))
        } catch {
          failures.append(CofferError(error))
        }
      }
      return Audit(
        logins: logins, lockedFolders: items.filter(\.isLocked).map(\.path), failures: failures)
    }
  }
}

extension Item {
  /// What anyone who knows of the account would try as its password.
  fileprivate var words: [String] {
    let texts = [username, path.names.last?.text].compactMap { $0?.lowercased() }
    return texts + texts.flatMap { $0.split { !$0.isLetter && !$0.isNumber }.map(String.init) }
  }
}

extension Audit: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      logins: try reader.list(), lockedFolders: try reader.list(), failures: try reader.list())
  }

  package func write(to writer: inout ByteWriter) { writer.values(logins, lockedFolders, failures) }
}

extension Audit.Login: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      item: try reader.value(), bits: try reader.value(), group: try reader.value(),
      changed: try reader.time(), age: try reader.value(),
      hash: try reader.value() as PasswordHash?)
  }

  package func write(to writer: inout ByteWriter) {
    writer.values(item, bits, group)
    writer.time(changed)
    writer.values(age, hash)
  }
}
