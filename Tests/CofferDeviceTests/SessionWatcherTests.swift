import CofferDevice
import CofferSystem
import CofferTestSupport
import Dispatch
import Synchronization
import Testing

@Suite(.enabled(if: SystemBus.isTestable, "needs root")) struct SessionWatcherTests {
  final class Events: Sendable {
    private let list = Mutex<[SessionWatcher.Event]>([])
    var all: [SessionWatcher.Event] { list.withLock { $0 } }
    func add(_ event: SessionWatcher.Event) { list.withLock { $0.append(event) } }
  }

  let logind: LoginManager
  let events = Events()
  let user: UInt32 = 65534
  let other: UInt32 = 1

  init() throws { logind = try LoginManager() }

  func watch(then more: @escaping @Sendable () -> Void = {}) -> SessionWatcher {
    let settings = DeviceSettings(stateFolder: "", systemBus: logind.bus.address)
    return SessionWatcher(settings: settings, user: user) { [events] in
      events.add($0)
      more()
    }
  }

  /// Signals keep their order, so once a suspend has come, nothing earlier is still on its way.
  func eventsBeforeASuspend() throws -> [SessionWatcher.Event] {
    try logind.suspend()
    try waitUntil("the suspend is seen") { events.all.contains(.suspend) }
    return events.all.dropLast()
  }

  @Test func sleepWaitsForTheHandlerEachTime() throws {
    let finish = DispatchSemaphore(value: 0)
    let watcher = watch { finish.wait() }
    for round in 0..<2 {
      try waitUntil("sleep is held") { try logind.inhibitors == 1 }
      try logind.suspend()
      try waitUntil("the handler runs") { events.all.count == round + 1 }
      #expect(try logind.inhibitors == 1)
      #expect(logind.sleeps == round)
      finish.signal()
      try waitUntil("the machine sleeps") { logind.sleeps == round + 1 }
    }
    #expect(events.all == [.suspend, .suspend])
    #expect(watcher.status.finding.level == .ok)
  }

  @Test func seesLocksOfOwnSessionsOnly() throws {
    let early = try logind.logIn(user: user)
    let watcher = watch()
    let (late, foreign) = (try logind.logIn(user: user), try logind.logIn(user: other))
    try logind.lock(foreign)
    try logind.setLockedHint(foreign, true)
    try logind.lock(early)
    try logind.lock(late)
    try logind.setLockedHint(late, true)
    try logind.setLockedHint(late, false)
    #expect(try eventsBeforeASuspend() == [.screenLock, .screenLock, .screenLock])
    #expect(watcher.status == .watching)
  }

  @Test func ignoresSignalsThatLogindDidNotSend() throws {
    let session = try logind.logIn(user: user)
    let watcher = watch()
    let name = "org.freedesktop.login1"
    try logind.bus.sendToAll(session, "\(name).Session", "Lock")
    try logind.bus.sendToAll(
      "/org/freedesktop/login1", "\(name).Manager", "PrepareForSleep", "b", "true")
    try logind.lock(session)
    try waitUntil("the real lock is seen") { events.all.contains(.screenLock) }
    #expect(try eventsBeforeASuspend() == [.screenLock])
    #expect(watcher.status == .watching)
  }

  @Test(arguments: [false, true]) func survivesARestart(ofTheBusToo: Bool) throws {
    let watcher = watch()
    #expect(watcher.status == .watching)
    logind.stop()
    if ofTheBusToo { logind.bus.stop() }
    try waitUntil("the loss is seen") { watcher.status != .watching }
    #expect(watcher.status.finding.level == .warning)
    if ofTheBusToo { try logind.bus.start() }
    try logind.start()
    try waitUntil("it is back") { try watcher.status == .watching && logind.inhibitors == 1 }
    try logind.lock(logind.logIn(user: user))
    #expect(try eventsBeforeASuspend() == [.screenLock])
    withExtendedLifetime(watcher) {}
  }

  @Test func findsALogindThatStartsLaterAndLetsGoWhenDropped() throws {
    logind.stop()
    var watcher: SessionWatcher? = watch()
    #expect(watcher?.status.finding.sentence.hasPrefix("logind cannot be reached") == true)
    try logind.start()
    try waitUntil("it is found") { watcher?.status == .watching }
    watcher = nil
    try waitUntil("sleep is free") { try logind.inhibitors == 0 }
  }
}

@Test func aMissingSystemBusIsReported() throws {
  let folder = try TemporaryFolder()
  let settings = try DeviceSettings.fromEnvironment(stateFolder: folder.path) {
    $0 == "DBUS_SYSTEM_BUS_ADDRESS" ? Array("unix:path=\(folder["none"])".utf8) : nil
  }
  let watcher = SessionWatcher(settings: settings) { _ in }
  #expect(watcher.status == .unreachable(reason: "no such file or directory"))
}
