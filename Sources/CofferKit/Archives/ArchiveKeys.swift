import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Tells what opened a vault when an archive of it was made. It holds no key.
struct ArchiveKeys: Equatable, Sendable {
  private let epoch: Identifier
  private let password: Identifier
  private let header: String
  private let phrases: [Identifier]

  /// What a person has to know of archives under these keys, as it goes on from "it" or "they". Nil
  /// if they open as the vault does now.
  func difference(from present: ArchiveKeys, isPlural: Bool = false) -> String? {
    let (s, does) = isPlural ? ("", "do") : ("s", "does")
    var (needs, parts) = ([String](), [String]())
    if password != present.password { needs.append("the password") }
    if header != present.header { needs.append("the 12 words") }
    if !needs.isEmpty {
      parts.append("need\(s) \(needs.joined(separator: " and ")) that the vault had then")
    }
    if !phrases.allSatisfy(present.phrases.contains) {
      parts.append("still open\(s) with a recovery phrase that has ended")
    }
    if !present.phrases.allSatisfy(phrases.contains) {
      parts.append("\(does) not open with the newer recovery phrase")
    }
    return parts.isEmpty ? nil : parts.joined(separator: ", and ")
  }
}

extension ArchiveKeys: BinaryCoded {
  init(of vault: Vault, _ snapshot: Snapshot) throws {
    self.init(
      epoch: snapshot.keyring.epoch, password: snapshot.shared.passwordStamp,
      header: vault.keyed.header.id,
      phrases: try snapshot.shared.phrases.map { $0.recipient.stamp(in: .zero) }.sorted())
  }

  init(from reader: inout ByteReader) throws {
    self.init(
      epoch: try reader.value(), password: try reader.value(), header: try reader.value(),
      phrases: try reader.value())
  }

  func write(to writer: inout ByteWriter) { writer.values(epoch, password, header, phrases) }
}
