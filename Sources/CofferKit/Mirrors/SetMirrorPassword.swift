import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSync
import CofferSystem

/// Gives a mirror's file a new password, or learns the one that it has been given elsewhere. That ends a
/// suspension.
package struct SetMirrorPassword: VaultRequest {
  package static let policy = Policy.needsPassword

  package struct Reply {
    package let report: MirrorReport
    /// Whether the file had that password already.
    package let isFollowed: Bool
    package let generated: Password?
  }

  private let target: Name
  private let key: MirrorKey
  /// Whether a key that does not open the file is a mistake, and not to become its new one.
  private let isOnlyFollowing: Bool

  package init(of target: Name, to key: MirrorKey, onlyFollowing: Bool = false) {
    (self.target, self.key, isOnlyFollowing) = (target, key, onlyFollowing)
  }

  package func run(in vault: Vault) throws -> Reply {
    let (mirror, known, isSuspended) = try vault.catalog.read { snapshot in
      let mirror = try snapshot.mirror(at: target)
      return (
        mirror, try mirror.secrets(in: snapshot.keyring), try mirror.isSuspended(in: snapshot)
      )
    }
    let (file, stop) = (try mirror.file(of: vault), vault.monitor.cancellation)
    let bytes = try file.list().own == nil ? nil : file.read(file.name)
    func opens(_ secret: MirrorSecret) throws -> Bool {
      do {
        return try bytes.map {
          try KeePassDocument(opening: $0, with: secret.key(until: stop), until: stop).id
        } == mirror.share.database
      } catch let error as CofferError where error.kind == .wrongPassword { return false }
    }
    var given = try key.secret
    if key.keyFile == nil { given.keyFile = known[0].keyFile }
    guard !isSuspended || key.password == nil || !known.contains(given) else {
      throw CofferError(
        .invalid, "That is the password that a lost device may know. Choose another.")
    }
    let isFollowed = try key.password != nil && opens(given)
    guard isFollowed || !isOnlyFollowing else {
      throw CofferError(.wrongPassword, "That does not open \(target.bytes.printable).")
    }
    let former = try isFollowed || bytes == nil ? nil : known.first(where: opens)
    guard isFollowed || bytes == nil || former != nil else {
      throw CofferError(
        .wrongPassword,
        "The password that Coffer knows no longer opens \(target.bytes.printable)\(key.password == nil ? "" : ", and nor does that one").",
        remedy: .followMirrorPassword)
    }
    let (secret, generated) =
      try isFollowed ? (given, nil) : key.newSecret(keeping: known[0].keyFile)
    // All are kept until a round has ended, so that one opens the file, and any draft, whenever this is cut short.
    try vault.catalog.write { transaction in
      var mirror = try transaction.snapshot.mirror(at: target)
      try mirror.setSecrets(
        [secret] + known.filter { $0 != secret }, in: transaction.snapshot.keyring)
      mirror.share.outsideStamp = try transaction.snapshot.shared.outsideStamp
      try transaction.save(mirror)
      var marks: [Name: [UInt8]?] = [:]
      for old in known { marks[old.retirement(from: mirror.share.database)] = [1] }
      marks.updateValue(nil, forKey: secret.retirement(from: mirror.share.database))
      try transaction.changeSettings(marks)
    }
    var round = MirrorRound(of: target, in: vault)
    try round.run()
    if isSuspended { try round.tellOfUntrustedChanges() }
    var report = round.report
    if former != nil, !report.isWritten {
      report.problems.append(
        CofferError(
          .failed,
          "The old password still opens the file, and nobody is shut out, until a sync has written it."
        ))
    }
    return Reply(report: report, isFollowed: isFollowed, generated: generated)
  }
}

/// A mirror's password, to be typed on another phone.
package struct GetMirrorPassword: VaultRequest {
  package static let policy = Policy.needsPassword

  private let target: Name

  package init(of target: Name) { self.target = target }

  package func run(in vault: Vault) throws -> Password {
    try vault.catalog.read {
      Password(try $0.mirror(at: target).secrets(in: $0.keyring)[0].password)
    }
  }
}
