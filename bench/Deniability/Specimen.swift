import CofferBlocks
import CofferDevice
import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport

/// A device with one store, after a made-up life.
///
/// The first vault's sessions are drawn alike in both classes, and the second's are mixed in among
/// them. So nothing but what Coffer does can tell the classes apart.
struct Specimen {
  private enum Work: CaseIterable {
    case logins, file, edit, trash, purge, compact, password, recovery, deviceOnly, fade
    /// Makes the second vault and fills it.
    case begin
  }

  private struct Session {
    let isSecond: Bool
    let work: Work
    let time: Instant
    let seed: Int
  }

  private(set) var device = TestDevice()
  /// The device as the last session left it, before the timer of fading items ran.
  private(set) var untimed = TestDevice()
  /// The first vault's.
  var password: String { passwords[0] }
  private(set) var filler: Set<FilePath> = []
  private(set) var crashes = 0

  private var passwords = ["first", "second"]
  private let plan: Plan

  init(hasSecondVault: Bool, plan: Plan, dice: inout SeededGenerator) throws {
    self.plan = plan
    device.adjust = {
      $0.geometry = plan.geometry
      $0.roomCount = RoomPlan.usualSize
    }
    let start = device.clock.now
    try device.create(password)
    filler = Set(device.blocks).subtracting(try Insight(into: device, password: password).known)

    func draw(_ count: Int, of choices: [Work]) -> [Work] {
      (0..<count).map { _ in choices[dice.number(below: choices.count)] }
    }
    // Each vault has its own dates, or the first one's would show that sessions came between.
    func schedule(_ works: [Work], isSecond: Bool) -> [Session] {
      let hours = works.map { _ in 1 + dice.number(below: 240 * 24) }.sorted()
      return zip(works, hours).map {
        Session(
          isSecond: isSecond, work: $0, time: start.adding(seconds: Int64($1) * 3600),
          seed: dice.number(below: .max))
      }
    }
    let counts = (first: dice.number(below: 9), second: dice.number(below: 4))
    let first = schedule(
      draw(counts.first, of: Work.allCases.filter { $0 != .begin }), isSecond: false)
    let second = schedule(
      [.begin] + draw(counts.second, of: [.edit, .edit, .compact, .password]), isSecond: true)
    for session in (first + (hasSecondVault ? second : [])).sorted(by: { $0.time < $1.time }) {
      try live(session)
    }
    if dice.number(below: 8) == 0 { mistype() }
    untimed = device.copy()
    try pass(until: start.adding(seconds: 241 * 86_400))
    startCoffer(on: device)
  }

  private func pass(until time: Instant) throws {
    device.clock.now = time
    device.files.setClock(to: time)
    // Meanwhile the kernel has written back all that was not synced.
    _ = try device.files.syncVolume(of: TestDevice.folder)
  }

  /// What the timer does, and every command before its own work.
  private func startCoffer(on device: TestDevice) {
    device.clock.isSynchronized = true
    DayKeys(device.store.environment.device, files: device.files, clock: device.clock)
      .advanceInPassing()
  }

  /// One session in five ends in a kill or a power cut, at any of its steps.
  private mutating func live(_ session: Session) throws {
    var dice = SeededGenerator(seed: ~session.seed)
    let index = session.isSecond ? 1 : 0
    try pass(until: session.time)
    if dice.number(below: 8) == 0 { mistype() }
    if dice.number(below: 5) == 0 {
      let rehearsal = device.copy()
      try run(session, on: rehearsal)
      device = device.copy()
      device.files.inject(.powerCut, atStep: dice.number(below: max(1, rehearsal.files.steps)))
      try? run(session, on: device)
      if device.files.faultFired { crashes += 1 }
      device = device.afterPowerCut(Loss.all(seeds: 2)[dice.number(below: 4)])
      if session.work == .begin { try run(session, on: device) }
    } else {
      try run(session, on: device)
    }
    if session.work == .password, opens(passwords[index] + "+", on: device) {
      passwords[index] += "+"
    }
  }

  private func run(_ session: Session, on device: TestDevice) throws {
    var dice = SeededGenerator(seed: session.seed)
    let password = passwords[session.isSecond ? 1 : 0]
    startCoffer(on: device)
    let vault =
      try session.work == .begin && !opens(password, on: device)
      ? device.store.addVault(password: Password(password)) : device.unlock(password)
    let items = try vault.items(recursively: true).filter { $0.type != .folder }
    let item = items.isEmpty ? nil : items[dice.number(below: items.count)].path
    switch session.work {
    case .begin: if items.isEmpty { try addLogins(plan.logins, to: vault, &dice) }
    case .logins: try addLogins(1 + dice.number(below: 2 * plan.logins), to: vault, &dice)
    case .file:
      let size = dice.number(below: 4 * plan.geometry.blockSize)
      try vault.put(dice.bytes(size), at: ItemPath("Files/\(dice.next())"))
    case .edit: if let item { try vault.edit(item, [.addTag("\(dice.next())")]) }
    case .trash, .purge: if let item { try vault.remove([item], purging: session.work == .purge) }
    case .compact: try vault.compact()
    case .password: try vault.changePassword(to: Password(password + "+"))
    case .recovery:
      if try vault.perform(ListRecoveryPhrases()).isEmpty {
        try vault.changeKey(by: AddRecoveryPhrase(RecoveryPhrase()))
      }
    case .deviceOnly:
      if let item { _ = try vault.perform(EditItem(item, [], keeping: .deviceOnly)) }
    case .fade:
      let deadline = device.clock.now.adding(seconds: Int64(1 + dice.number(below: 400)) * 86_400)
      if let item { _ = try vault.perform(EditItem(item, [], keeping: .fading(deadline))) }
    }
  }

  private func addLogins(_ count: Int, to vault: Vault, _ dice: inout SeededGenerator) throws {
    try vault.perform(
      AddLogins(
        (0..<count).map { _ in
          let site = dice.bytes(6).hex
          return (
            ItemPath("Web/\(site)"),
            [.username("ann"), .secret(dice.bytes(10).hex), .addURL("https://\(site).example")]
          )
        }))
  }

  /// It asks a copy, so that asking leaves no trace.
  private func opens(_ password: String, on device: TestDevice) -> Bool {
    (try? device.copy().unlock(password)) != nil
  }

  private func mistype() { _ = try? device.unlock("a slip") }
}
