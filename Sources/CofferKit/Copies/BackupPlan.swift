import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// One device's automatic backups: where, how often, and the archives that it has written there.
struct BackupPlan: Equatable, Sendable {
  /// One archive. Its file is known by its salt, and only found by its name.
  struct Archive: Equatable, Sendable {
    let name: String
    let salt: ByteString
    let time: Timestamp
    let keys: ArchiveKeys
    /// How many items it holds, with those in the trash and in locked folders.
    let items: Int
    let isSound: Bool
    /// False if it was not in the folder at the last look. It may be on another disk that is
    /// mounted there by turns.
    var isPresent = true
  }

  /// How many archives that are not in the folder are remembered.
  private static let absentLimit = 64

  /// The mark of the device. A copy of the store on another neither follows this plan nor takes
  /// these archives for its own.
  let device: Identifier
  var folder: BackupFolder
  var isOn = true
  var seconds: Int
  var keep: Int
  /// In the order in which they were written, which no clock bears on.
  var archives: [Archive] = []
  /// The salt of the last one that was written to the end.
  var last: ByteString?
  /// Why the last try failed, if it did.
  var failure: String?

  var newest: Archive? { archives.last { $0.salt == last } }

  func isDue(at now: Instant, under keys: ArchiveKeys) -> Bool {
    guard let newest, newest.keys == keys else { return true }
    let written = newest.time.instant
    // A time far ahead comes from a wrong clock, then or now, and must not put backups off.
    return now >= written.adding(seconds: Int64(seconds))
      || written > now.adding(seconds: Int64(max(seconds, 3600)))
  }

  /// Those that are older than the newest ``keep`` sound ones.
  private var outdated: [Archive] {
    let present = archives.filter(\.isPresent)
    let sound = present.indices.filter { present[$0].isSound }.suffix(keep)
    return sound.count < keep ? [] : Array(present[..<(sound.first ?? 0)])
  }

  /// The fullest archive, if it is outdated and the vault has lost more than half its items since.
  /// It stays, so that emptying a vault does not in time empty its backups.
  var spared: Archive? {
    let present = archives.filter(\.isPresent)
    guard let fullest = present.filter(\.isSound).reversed().max(by: { $0.items < $1.items }),
      let newest = present.last, fullest.items > 2 * newest.items, outdated.contains(fullest)
    else { return nil }
    return fullest
  }

  /// Those that may go.
  var surplus: [Archive] {
    let spared = spared
    return outdated.filter { $0 != spared }
  }

  mutating func forgetLongAbsent() {
    let forgotten = archives.filter { !$0.isPresent }.dropLast(Self.absentLimit)
    archives.removeAll(where: forgotten.contains)
  }

  /// What the person should know of the archives that are not under the present keys.
  func notes(under keys: ArchiveKeys) -> [Message] {
    let older = archives.filter(\.isPresent).map(\.keys)
    return older.compactMap { $0.difference(from: keys) }.withoutRepeats.map { difference in
      let alike = older.filter { $0.difference(from: keys) == difference }
      guard alike.count > 1, let plural = alike[0].difference(from: keys, isPlural: true) else {
        return "1 older archive in \(folder.path) \(difference)."
      }
      return "\(alike.count) older archives in \(folder.path) \(plural)."
    }
  }
}

/// The plans of the devices that use a store. As a rule there is one.
struct BackupPlans: StoreState {
  static let label = "backup-plans"

  fileprivate var all: [BackupPlan] = []
}

extension BackupPlan {
  /// This device's, on or off.
  static func of(_ vault: Vault) throws -> BackupPlan? {
    let all = try vault.catalog.read { try $0.shared.state(BackupPlans.self)?.all ?? [] }
    guard !all.isEmpty, let device = try device(of: vault) else { return nil }
    return all.first { $0.device == device }
  }

  /// Nil if the store was opened with given words, which leaves the device's keys alone.
  static func device(of vault: Vault) throws -> Identifier? {
    try vault.catalog.localStorage()?.keyring.mark
  }
}

extension Transaction {
  /// Changes a device's plan as it stands now, and returns it.
  ///
  /// - Parameter plan: Stands in if that device has none.
  @discardableResult
  mutating func change(_ plan: BackupPlan, _ body: (inout BackupPlan) -> Void) throws -> BackupPlan
  {
    var plans = try snapshot.shared.state(BackupPlans.self) ?? BackupPlans()
    var changed = plans.all.first { $0.device == plan.device } ?? plan
    body(&changed)
    plans.all = (plans.all.filter { $0.device != plan.device } + [changed]).sorted {
      $0.device < $1.device
    }
    try setState(plans)
    return changed
  }
}

extension BackupPlans {
  init(from reader: inout ByteReader) throws { self.init(all: try reader.list()) }
  func write(to writer: inout ByteWriter) { writer.list(all) }
}

extension BackupPlan: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(
      device: try reader.value(), folder: try reader.value(), isOn: try reader.flag(),
      seconds: try reader.number(), keep: try reader.number(), archives: try reader.list(),
      last: try ByteString?(from: &reader), failure: try String?(from: &reader))
  }

  func write(to writer: inout ByteWriter) {
    writer.values(device, folder, isOn)
    writer.number(seconds)
    writer.number(keep)
    writer.values(archives, last, failure)
  }
}

extension BackupPlan.Archive: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(
      name: try reader.text(), salt: try reader.value(), time: try reader.value(),
      keys: try reader.value(), items: try reader.number(), isSound: try reader.flag(),
      isPresent: try reader.flag())
  }

  func write(to writer: inout ByteWriter) {
    writer.values(name, salt, time, keys)
    writer.number(items)
    writer.values(isSound, isPresent)
  }
}
