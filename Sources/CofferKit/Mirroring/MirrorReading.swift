import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSync
import CofferSystem

struct MirrorCopy {
  let name: Name
  let document: KeePassDocument
  let digest: Identifier
  /// Whether it opens with a password that the mirror is giving up.
  let isUnderFormer: Bool
}

/// A mirror's file as it was at one moment, and the copies beside it.
struct MirrorReading {
  /// The present one first.
  let secrets: [MirrorSecret]
  /// Of the file as it was read, or has been written since.
  private(set) var digest: Identifier
  /// Those of the files beside it, as ``Mirror/seenCopies`` has them.
  let copyMarks: [Identifier]
  /// See ``Mirror/unspentCopies``.
  private(set) var unspentCopies: [Identifier] = []

  private let mirror: Mirror
  private let file: MirrorFile
  private let bytes: [UInt8]?
  private let neighbours: [MirrorFile.Neighbour]
  private let keys: [KeePassKey]
  private let stop: Cancellation
  private var spentDrafts: [Name] = []
  /// Whether the file opens with the present secret, so that whoever has a former one is shut out.
  private var isRekeyed = false

  init(_ mirror: Mirror, file: MirrorFile, secrets: [MirrorSecret], until stop: Cancellation) throws
  {
    let (own, neighbours) = try file.list()
    bytes = own == nil ? nil : try file.read(file.name)
    (self.mirror, self.file, self.secrets, self.stop) = (mirror, file, secrets, stop)
    (self.neighbours, keys) = (neighbours, secrets.map { $0.key(until: stop) })
    (digest, copyMarks) = (Self.digest(bytes), neighbours.flatMap { [$0.mark, $0.nameMark] })
  }

  /// An empty one if there is no file. Throws if the file is not the mirror's database, whole.
  mutating func document(at now: Instant, telling monitor: Monitor) throws -> KeePassDocument {
    guard let bytes else {
      if let document = try stranded(at: now) { return document }
      if mirror.synced != nil {
        monitor.tell("\(mirror.target.bytes.printable) was not there, so it is written anew.")
      }
      return KeePassDocument(id: mirror.share.database, named: file.title, at: now)
    }
    let anew = "move it away, and Coffer writes the mirror anew."
    do {
      var (document, isUnderFormer) = try open(bytes)
      guard document.id == mirror.share.database else {
        throw CofferError(
          .conflict,
          "Another database is in its place, and is left alone. Put the mirror back, or \(anew)")
      }
      if isUnderFormer { document.noteNewKey(at: now) } else { isRekeyed = true }
      return document
    } catch let error as CofferError where error.kind == .wrongPassword {
      throw CofferError(
        .wrongPassword,
        "Its password no longer opens it.", remedy: .followMirrorPassword
      ).adding("If it is an old copy or another database, \(anew)")
    } catch let error as CofferError where error.kind == .damaged || error == .notThatFormat {
      throw CofferError(
        .damaged,
        "It is damaged, or has not all arrived, and is left alone. If it stays so, \(anew)")
    }
  }

  /// The copies of the database that have not been read yet.
  mutating func copies(telling monitor: Monitor) throws -> [MirrorCopy] {
    var found: [MirrorCopy] = []
    for neighbour in neighbours
    where !mirror.seenCopies.contains(neighbour.mark) || file.isDraft(neighbour.name) {
      let (name, isDraft) = (neighbour.name.bytes.printable, file.isDraft(neighbour.name))
      do {
        guard let bytes = try file.read(neighbour.name),
          case (let document, let isUnderFormer) = try open(bytes),
          document.id == mirror.share.database
        else { continue }
        let digest = Self.digest(bytes)
        // Whoever is shut out can still write to the folder.
        guard isDraft || !(isUnderFormer && isRekeyed) || mirror.unspentCopies.contains(digest)
        else { throw CofferError.wrongFilePassword }
        found.append(
          MirrorCopy(
            name: neighbour.name, document: document, digest: digest, isUnderFormer: isUnderFormer))
      } catch let error as CofferError
        where [.wrongPassword, .damaged, .invalid].contains(error.kind)
      {
        // One that is still arriving is read again when it has changed.
        if isDraft, error.kind != .wrongPassword { spentDrafts.append(neighbour.name) }
        // One with any other name may be another database, and is told of only when it appears.
        let isNew = mirror.synced != nil && !mirror.seenCopies.contains(neighbour.nameMark)
        if neighbour.isCalledConflict || (isDraft || isNew) && error.kind == .wrongPassword {
          let advice =
            error.kind == .wrongPassword
            ? " If it is one, give it the mirror's present password in a KeePass app." : ""
          monitor.tell(
            "'\(name)' may be a copy of the mirror, but does not open, so no change is taken from it.\(advice)"
          )
        }
      }
    }
    return found
  }

  /// Says whether a copy can go, now that the vault has all but what is in the `untaken` nodes. If it cannot,
  /// and will no longer open, a draft under the new password takes its place.
  mutating func settle(
    _ copy: MirrorCopy, beside document: KeePassDocument, untaken: Set<Identifier>,
    telling monitor: Monitor
  ) throws {
    func mark(_ uuid: Identifier, in document: KeePassDocument) -> [Identifier]? {
      document.nodes[uuid].map { [document.state(of: $0).digest, document.place(of: $0)] }
    }
    let isSpent = untaken.allSatisfy {
      [nil, mark($0, in: document)].contains(mark($0, in: copy.document))
    }
    let isNeeded = !isSpent && !copy.isUnderFormer
    if isNeeded {
      unspentCopies.append(copy.digest)
    } else if !isSpent {
      try file.keepAsDraft(copy.document.sealed(with: keys[0]))
    }
    if file.isDraft(copy.name) {
      if !isNeeded { spentDrafts.append(copy.name) }
      return
    }
    let advice =
      isSpent
      ? "Its changes are taken in, and you can delete it."
      : isNeeded
        ? "Keep it for now: some of its entries have not been taken in."
        : "Coffer has written it again under the new password, so you can delete it."
    monitor.tell("'\(copy.name.bytes.printable)' is a copy of the mirror. \(advice)")
  }

  /// Returns false if the file is no longer what was read.
  mutating func replace(by document: KeePassDocument) throws -> Bool {
    let new = try document.sealed(with: keys[0])
    try stop.check()
    digest = Self.digest(new)
    return try file.replace(bytes, by: new)
  }

  /// Those that an earlier round has left, once they have been taken in.
  func removeDrafts() throws { for name in spentDrafts { try file.remove(draft: name) } }

  /// What a write has left that was cut short after the file had stepped aside. It has all that other
  /// programs keep there, which a new file would lack.
  private func stranded(at now: Instant) throws -> KeePassDocument? {
    for draft in neighbours where file.isDraft(draft.name) {
      guard let bytes = try file.read(draft.name), let found = try? open(bytes),
        found.document.id == mirror.share.database
      else { continue }
      var document = found.document
      if found.isUnderFormer { document.noteNewKey(at: now) }
      document.isChanged = true
      return document
    }
    return nil
  }

  private func open(_ bytes: [UInt8]) throws -> (document: KeePassDocument, isUnderFormer: Bool) {
    for (index, key) in keys.enumerated() {
      do {
        return (try KeePassDocument(opening: bytes, with: key, until: stop), index > 0)
      } catch let error as CofferError
        where error.kind == .wrongPassword
      {}
    }
    throw CofferError.wrongFilePassword
  }

  static func digest(_ bytes: [UInt8]?) -> Identifier {
    bytes.map { Identifier(bytes: Array(sha256($0).prefix(16))) } ?? .random()
  }
}

extension MirrorFile {
  /// What a new database is called.
  var title: String { name.text.hasSuffix(".kdbx") ? String(name.text.dropLast(5)) : name.text }
}

extension MirrorFile.Neighbour {
  var mark: Identifier {
    Identifier(derivedAs: "mirror-copy-v1", from: name.encoded + version.utf8)
  }

  var nameMark: Identifier { Identifier(derivedAs: "mirror-name-v1", from: name.encoded) }

  var isCalledConflict: Bool { name.bytes.folded.includes(Array("conflict".utf8)) }
}
