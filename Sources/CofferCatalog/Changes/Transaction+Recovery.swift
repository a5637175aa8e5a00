import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// What this store knows of the vault's recovery phrases, by their ids.
struct KnownPhrases: StoreState {
  static let label = "phrases"

  /// Those that a person has made, used or agreed to on this device.
  var confirmed: [Identifier] = []
  /// Those that were in force when the person was last told.
  var announced: [Identifier] = []

  init() {}
  init(from reader: inout ByteReader) throws {
    (confirmed, announced) = (try reader.list(), try reader.list())
  }
  func write(to writer: inout ByteWriter) { writer.values(confirmed, announced) }
}

extension Snapshot {
  /// The keys that write the slot of each recovery phrase.
  package func recoveryKeys(at keyed: KeyedHeader) throws -> [SlotKeys] {
    try shared.phrases.map { SlotKeys($0.recipient, at: keyed, cipher: shared.storage.keys.cipher) }
  }

  /// Whether a new key may go to a phrase without a question.
  package func isConfirmed(_ phrase: Phrase) throws -> Bool {
    try knownPhrases.confirmed.contains(phrase.id)
      || shared.phrasesOfFormat1.contains { $0.id == phrase.id }
  }

  package func describe(_ phrase: Phrase) throws -> PhraseStatus {
    PhraseStatus(
      id: "\(phrase.id)", made: Timestamp(phrase.made), device: shared.name(of: phrase.maker),
      isConfirmed: try isConfirmed(phrase))
  }

  fileprivate var knownPhrases: KnownPhrases {
    get throws { try shared.state(KnownPhrases.self) ?? KnownPhrases() }
  }
}

extension Transaction {
  /// Has phrases open the vault under the present key of `keyring`, and notes that the person here
  /// stands for them. The caller writes their slots.
  package mutating func grant(_ phrases: [Phrase], in keyring: Keyring) throws {
    guard !phrases.isEmpty else { return }
    try changeSettings(
      Dictionary(
        uniqueKeysWithValues: phrases.map {
          (Field.phrase(Name("\($0.id)")), $0.grant(in: keyring))
        }))
    var known = try snapshot.knownPhrases
    known.confirmed = (known.confirmed + phrases.map(\.id)).withoutRepeats
    known.announced = (known.announced + phrases.map(\.id)).withoutRepeats
    try setState(known)
  }

  /// For phrases that the person here has ended, and need not hear of.
  package mutating func forget(phrases: [Phrase]) throws {
    guard !phrases.isEmpty else { return }
    var known = try snapshot.knownPhrases
    known.announced.removeAll(where: phrases.map(\.id).contains)
    try setState(known)
  }

  /// Gives this store the slots of phrases that were made elsewhere, and removes those of ended ones.
  package mutating func keepRecoverySlotsCurrent(at keyed: KeyedHeader) throws {
    let keys = try snapshot.recoveryKeys(at: keyed)
    guard !keys.isEmpty else { return try retireSlots(of: [.recovery]) }
    let stamps = snapshot.shared.slots.filter { $0.purpose == .recovery }.map(\.stamp)
    let due = keys.compactMap { $0.recipient?.stamp(in: snapshot.keyring.epoch) }
    if stamps.sorted() != due.sorted() { try replaceSlots(with: keys) }
  }

  /// What to tell the person of the phrases that have come or gone since they were last told.
  package mutating func newsOfPhrases() throws -> [Message] {
    let (phrases, before) = (try snapshot.shared.phrases, try snapshot.knownPhrases)
    let ids = phrases.map(\.id)
    guard ids != before.announced else { return [] }
    var known = before
    known.announced = ids
    try setState(known)
    let new = try phrases.filter {
      try !before.announced.contains($0.id) && !snapshot.isConfirmed($0)
    }
    var news = try new.map {
      Message(
        "A recovery phrase that opens the vault was \(try snapshot.describe($0).origin)."
          + (ids.count > 1 ? " The vault has \(ids.count) phrases now, and each works." : ""),
        remedy: .revokeUnknownPhrase)
    }
    if !before.announced.allSatisfy(ids.contains) {
      news.append(
        Message(
          "Another device has ended a recovery phrase, which no longer opens the vault.",
          remedy: ids.isEmpty ? .makePhrase : .listPhrases))
    }
    return news
  }
}
