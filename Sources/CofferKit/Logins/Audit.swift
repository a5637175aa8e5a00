import CofferCredentials
import CofferSystem

/// The health of a vault's passwords. It holds none of them.
package struct Audit: Codable, Sendable {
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

// A vault can have them by the thousand.
extension Audit.Login: Packed {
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
