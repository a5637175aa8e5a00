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

  /// How these differ from the vault's present ones, in words that go on from "opens". Nil if not in
  /// any way that a person has to know.
  func difference(from present: ArchiveKeys) -> String? {
    let needs = [
      password != present.password ? "the password" : nil,
      header != present.header ? "the 12 words" : nil,
    ].compactMap(\.self)
    let parts = [
      needs.isEmpty ? nil : "with \(needs.joined(separator: " and ")) that the vault had then",
      phrases.allSatisfy(present.phrases.contains)
        ? nil : "with a recovery phrase that has ended since",
      present.phrases.allSatisfy(phrases.contains) ? nil : "with no recovery phrase made since",
    ].compactMap(\.self)
    return parts.isEmpty ? nil : parts.joined(separator: ", and ")
  }
}

extension ArchiveKeys: BinaryCoded {
  init(of vault: Vault, _ snapshot: Snapshot) throws {
    self.init(
      epoch: snapshot.keyring.epoch, password: snapshot.shared.passwordStamp,
      header: vault.keyed.header.id,
      phrases: try snapshot.phrases(at: vault.keyed).map { $0.stamp(in: .zero) }.sorted())
  }

  init(from reader: inout ByteReader) throws {
    self.init(
      epoch: try reader.value(), password: try reader.value(), header: try reader.value(),
      phrases: try reader.value())
  }

  func write(to writer: inout ByteWriter) { writer.values(epoch, password, header, phrases) }
}
