import CofferBlocks
import CofferDevice
import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport

/// A device with one store, after a made-up life in which no timer ran.
///
/// The sessions are drawn alike for both kinds of store. Where one kind has a session in the hidden
/// vault, the other reads the shown one or gives up after a wrong password. So nothing but what
/// Coffer does can tell the kinds apart.
struct Specimen {
  let device: Device
  let hasHiddenVault: Bool
  private(set) var crashes = 0
  /// How many blocks of filler it has, if it was made with a room.
  private(set) var filler: Int?
  /// The shown vault's.
  var password: String { passwords[.shown, default: ""] }

  private var passwords: [Session.Vault: String] = [.shown: "first", .hidden: "second"]
  private let cell: Cell

  init(in cell: Cell, hasHiddenVault: Bool, leak: Leak? = nil, seed: Int) throws {
    (self.cell, self.hasHiddenVault) = (cell, hasHiddenVault)
    var dice = SeededGenerator(seed: seed)
    let isOld = cell.isUpgraded || leak == .released
    device = try Device(for: cell, leak: leak)
    if isOld { device.room = 0 }
    try create()
    if isOld { try Format1.addFiller(to: device, &dice) }

    let sessions = Session.life(in: cell, &dice)
    for (index, drawn) in sessions.enumerated() {
      var session = drawn
      if session.vault == .hidden && !hasHiddenVault {
        // The count of wrong passwords stays until a right one is given, so the last cannot differ.
        let isFollowed = sessions[(index + 1)...].contains { $0.work != .giveUp }
        session.vault = .shown
        session.work = session.mistypes && isFollowed ? .giveUp : .read
      }
      if session.bringsUpgrade {
        try Format1.dateBack(device)
        device.room = cell.room
      }
      if session.followsShuffle && !isOld { _ = try device.store(on: device.files()).shuffle() }
      // A later backup would cover that leak.
      let followsBackup = leak == .backupTimes ? drawn.work == .hide : session.followsBackup
      if followsBackup { try device.readAsABackupDoes() }
      try live(session)
    }
    try leak?.plant(on: device, in: hiddenBlocks())
  }

  /// The names of the hidden vault's blocks, which the distinguisher is never given.
  func hiddenBlocks() throws -> Set<String> {
    guard hasHiddenVault else { return [] }
    let names = try [Session.Vault.hidden, .shown].map {
      let vault = try device.readOnly.unlock(with: Password(passwords[$0, default: ""]))
      return Set(try OwnBlocks(of: vault).all().map(\.description))
    }
    // Both know the store's reserve.
    return names[0].subtracting(names[1])
  }

  private mutating func create() throws {
    var store = device.store(on: device.files())
    // One room in some hundreds gets so much filler that making a vault discreet is asked about.
    store.acceptsPoorHiding = true
    let vault = try store.create(password: Password(password), derivation: .cheap)
    if device.room > 0 { filler = try vault.storage.heap.room.blockNames().count }
    if cell.isShownDiscreet { _ = try vault.perform(SetDiscreet(true)) }
  }

  private mutating func live(_ session: Session) throws {
    try device.calendar.pass(until: session.date)
    let files = device.files(steps: session.stepsToLive)
    do { try run(session, on: files) } catch { if !files.hasDied { throw error } }
    let changed = passwords[session.vault, default: ""] + "+"
    if session.work == .password, opens(changed) { passwords[session.vault] = changed }
    guard files.hasDied else { return }
    crashes += 1
    try live(session.afterCrash)
  }

  private func run(_ session: Session, on files: MortalFiles) throws {
    var dice = SeededGenerator(seed: session.seed)
    let store = device.store(on: files)
    let password = passwords[session.vault, default: ""]
    // Every command does this before it asks for the password, which then takes a while to type.
    DayKeys(store.environment.device, files: files, clock: device.calendar.clock).advanceInPassing()
    try device.calendar.pass(.seconds(2 + dice.number(below: 20)))
    if session.mistypes {
      _ = try? store.unlock(with: Password("a slip"))
      try device.calendar.pass(.seconds(2 + dice.number(below: 20)))
    }
    if session.work == .giveUp { return }

    let staysOpenFor = dice.number(below: 2) * dice.number(below: 900)
    let vault =
      try session.work == .hide && !opens(password)
      ? store.addVault(password: Password(password)) : store.unlock(with: Password(password))
    do {
      try session.work.perform(in: vault, password: password, cell: cell, &dice)
    } catch let error as CofferError {
      // Whoever is told that the room would hide it poorly lets it be.
      guard case .outgrowsRoom = error.reason else { throw error }
    }
    if staysOpenFor > 0 { try device.calendar.pass(.seconds(staysOpenFor)) }
    withExtendedLifetime(vault) {}
  }

  private func opens(_ password: String) -> Bool {
    (try? device.readOnly.unlock(with: Password(password))) != nil
  }
}
