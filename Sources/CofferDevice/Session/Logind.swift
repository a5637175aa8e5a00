import CofferSystem

/// One connection's view of logind: who it is at present, and our hold on the machine's sleep.
final class Logind {
  private static let service = "org.freedesktop.login1"
  private static let path = "/org/freedesktop/login1"
  private static let manager = "org.freedesktop.login1.Manager"
  private static let session = "org.freedesktop.login1.Session"

  private(set) var status = SessionWatcher.Status.watching

  private let bus: Bus
  private let user: UInt32
  private var owner: String?
  /// Sleep is put off while this is open.
  private var inhibitor: Descriptor?
  private var isSleepDue = false

  init(address: String, user: UInt32) throws {
    self.user = user
    bus = try Bus(address: address, patience: .seconds(5))
    try bus.subscribe(toOwnerOf: Self.service)
    try bus.subscribe(to: Self.service, "member='PrepareForSleep'")
    try bus.subscribe(to: Self.service, "member='Lock'")
    try bus.subscribe(to: Self.service, "member='PropertiesChanged',arg0='\(Self.session)'")
    attach(starting: true)
  }

  /// Deals with at most one signal. It throws when the bus is lost.
  func handleNext(within time: Duration, _ handler: (SessionWatcher.Event) -> Void) throws {
    if isSleepDue {
      handler(.suspend)
      (isSleepDue, inhibitor) = (false, nil)
    }
    guard let signal = try bus.nextSignal(from: owner, within: time) else {
      // A logind that was too busy to answer sends no signal when it recovers.
      if owner == nil { attach(starting: false) }
      return
    }
    switch signal.name {
    case _ where signal.changesOwner(of: Self.service):
      attach(starting: false)
    case "\(Self.manager).PrepareForSleep":
      if signal.values[0].flag == true { isSleepDue = true } else { attach(starting: false) }
    case "\(Self.session).Lock":
      if isOurs(signal.path) { handler(.screenLock) }
    case "\(Bus.driver).Properties.PropertiesChanged":
      let isLocked =
        signal.values[0].text == Self.session && signal.values[1]["LockedHint"].flag == true
      if isLocked && isOurs(signal.path) { handler(.screenLock) }
    default:
      break
    }
  }

  /// Finds logind, and takes a new hold on sleep before it lets go of any old one.
  private func attach(starting: Bool) {
    do {
      let owner = try bus.owner(of: Self.service, starting: starting)
      // The signal may have gone out before anyone here was listening.
      isSleepDue =
        try bus.property(owner, Self.path, Self.manager, "PreparingForSleep").flag == true
      self.owner = owner
      status = delaySleep(owner)
    } catch {
      owner = nil
      status = .unreachable(reason: "\(error)")
    }
  }

  private func delaySleep(_ owner: String) -> SessionWatcher.Status {
    do {
      inhibitor = try bus.call(
        owner, Self.path, Self.manager, "Inhibit", "sleep", "Coffer", "Locking the vault", "delay"
      )[0].file
      return .watching
    } catch {
      return .cannotDelaySleep(reason: "\(error)")
    }
  }

  /// Asked at each signal, so that sessions need no keeping track of.
  private func isOurs(_ session: String) -> Bool {
    guard let owner else { return false }
    return (try? bus.property(owner, session, Self.session, "User"))?[0].number == user
  }
}
