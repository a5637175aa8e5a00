import CofferCrypto
import CofferExchange
import CofferKit
import CofferKitTestSupport
import CofferSync
import CofferSystem
import CofferTestSupport

/// One KeePass file, which every device and a phone can reach.
struct SharedFile: Sendable {
  static let path: FilePath = "/synced/Mirror.kdbx"

  /// Nil until a device first mirrors into it.
  var bytes: [UInt8]?
  var password = "the mirror 0"
  /// Those that devices were about to give it. One that was cut short does so in its next round.
  var newPasswords: [String] = []
  /// What it mirrors.
  var folder = ItemPath.top
  /// What the phone has kept of it, and may write back.
  var stale: [UInt8]?
  /// The values that were saved on the phone, and those of them that no device has had to take in yet.
  var typed: Set<Int> = []
  var untaken: Set<Int> = []

  var key: KeePassKey { KeePassKey(password: SecretBytes(copying: password.utf8), until: .never) }

  func open() throws -> KeePassDocument? {
    try bytes.map { try KeePassDocument(opening: $0, with: key, until: .never) }
  }

  /// The phone is told whichever new password the file has got.
  mutating func followPassword() {
    guard !newPasswords.isEmpty, (try? open()) == nil else { return }
    for new in newPasswords {
      var other = self
      (other.password, other.stale) = (new, nil)
      if (try? other.open()) != nil { self = other }
    }
  }
}

extension KeePassDocument {
  /// The values in an entry now, and with `history` in its earlier states too.
  func values(of node: KeePassNode, history: Bool = false) throws -> [(field: String, value: Int)] {
    try ([state(of: node)] + (history ? self.history(of: node) : [])).flatMap { state in
      try version(state, of: node, as: .login).fields.flatMap { field in
        field.value.split(separator: 10).compactMap { Int($0.text) }.map { (field.name, $0) }
      }
    }
  }

  var entries: [KeePassNode] { all.filter { !$0.isGroup } }

  func isBinned(_ node: KeePassNode) -> Bool { lineage(of: node).contains { $0.uuid == bin } }
}

extension World {
  /// Has a device work on the file, and carries on whatever is there afterwards.
  mutating func withMirror<Result>(on index: Int, _ work: (Vault, SharedFile) throws -> Result)
    throws -> Result
  {
    let files = seats[index].device.files
    try files.makeFolders(SharedFile.path.parent)
    try files.write(mirror.bytes ?? [], to: SharedFile.path, replacing: true)
    defer {
      mirror.bytes = (try? files.read(SharedFile.path, limit: 1 << 20)) ?? mirror.bytes
      mirror.followPassword()
    }
    return try work(seats[index].vault, mirror)
  }

  /// Nil if the device keeps no mirror, or may not write it now.
  mutating func syncMirror(on index: Int) throws -> MirrorReport? {
    guard let status = try seats[index].vault.perform(ListMirrors()).first, !status.isSuspended
    else { return nil }
    let before = Set(try survey(index).all.map(\.value))
    let report = try withMirror(on: index) { vault, _ in try vault.perform(SyncMirrors())[0] }
    try note(report, on: index, whichHad: before)
    return report.isDone ? report : nil
  }

  mutating func note(
    _ report: MirrorReport, on index: Int, whichHad before: Set<Int>, mayWait: Bool = true
  ) throws {
    guard !seats[index].device.files.faultFired else { return }
    if let problem = report.problems.first(where: {
      ![.locked, .wrongPassword, .damaged].contains($0.kind)
        && ![[.removeMirror], [.stopWaitingAtMirror], [.putBackInMirror]].contains(
          $0.message.remedies)
    }) {
      throw problem
    }
    let seen = try survey(index).all
    // What it takes of another device's, when it is told not to wait or the item has left, is an edit of its own.
    let foreign = seen.filter { !before.contains($0.value) && !mirror.typed.contains($0.value) }
    if let first = foreign.first, mayWait, report.salvaged.isEmpty {
      throw CofferError(.failed, "Device \(index) has not waited for the news of \(first.value).")
    }
    model.mark(foreign) {
      $0.changedOn.insert(index)
      $0.wasRestored = true
    }
    guard report.isDone else { return }
    for value in mirror.untaken.intersection(seen.map(\.value)) {
      if model.values[value]?.isReplaced == false { model.values[value]?.isErased = false }
      mirror.untaken.remove(value)
    }
    guard report.waiting == 0, report.problems.isEmpty else { return }
    if let value = mirror.untaken.min() {
      throw CofferError(
        .failed, "\(value) was saved on the phone, and device \(index) has passed it over.")
    }
    mirror.untaken = []
  }

  /// What was saved under any protection is in the file only if someone has taken that off.
  func mirrorLeaks() throws -> [String] {
    guard let document = try mirror.open() else { return [] }
    return try document.entries.flatMap { try document.values(of: $0, history: true) }.compactMap {
      _, number in
      guard let value = model.values[number], let item = model.items[value.item], !item.wasRestored,
        value.isLocked && !item.wasUnlocked || value.home != nil && !item.wasReturned
      else { return nil }
      return "\(number) is protected, and in the mirror"
    }
  }

  /// Once all is at rest, the file has the logins that a device which keeps it shows unprotected.
  func mirrorDifferences() throws -> [String] {
    guard let document = try mirror.open() else { return [] }
    let there = try document.entries.filter { !document.isBinned($0) }
      .flatMap { try document.values(of: $0) }.filter { $0.field == "password" }.map(\.value)
      .sorted()
    return try seats.indices.compactMap { index in
      let vault = try seats[index].device.copy().unlock(seats[index].password)
      guard let status = try vault.perform(ListMirrors()).first, !status.isSuspended,
        !status.isBehind, status.problems.isEmpty
      else { return nil }
      let here = try vault.items(recursively: true).filter {
        $0.fields.contains("password") && $0.type == .login && !$0.isDeviceOnly
          && (status.folder == .top || $0.isShared)
      }.compactMap { Int(try vault.value(of: "password", in: $0.byID)[...].text) }.sorted()
      return here == there ? nil : "device \(index) has \(here), and the mirror \(there)"
    }
  }
}
