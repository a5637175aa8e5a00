import CofferKit
import CofferSystem

/// The process that asks for the password for one that lasts, and that must therefore never see it:
/// the SSH relay, or a browser's host.
///
/// It is the `coffer` command, run with ``argument``. It starts an agent, says how that went in one
/// byte, and ends once the person has seen what there is to tell.
package enum UnlockProcess {
  package static let argument = Array("__ask".utf8)

  package enum Outcome: UInt8 {
    case unlocked, stillLocked, noDialog
  }

  private struct Order: Codable {
    let store: [UInt8]
    let asker: Asker
    let idleSeconds: Int
  }

  /// Returns once the store is unlocked, or will not be. If `stop` asks for it, or this process
  /// ends, the dialog closes.
  ///
  /// - Parameter program: The `coffer` command.
  package static func ask(
    for asker: Asker, toUnlock store: FilePath, idleSeconds: Int, program: FilePath,
    until stop: Cancellation = .never
  ) throws -> Outcome {
    guard Pinentry.hasDisplay() else { return .noDialog }
    let order = Order(store: try store.absolute().bytes, asker: asker, idleSeconds: idleSeconds)
    let child = try Subprocess(
      [program.bytes, argument], input: .bytes(Wire.encode(order)), output: .pipe, errors: .null)
    guard let output = child.output else { return .noDialog }
    while !Readiness.wait(for: [.toRead(output)], patience: .milliseconds(100)) { try stop.check() }
    return try output.readSome(limit: 1).first.flatMap(Outcome.init) ?? .stillLocked
  }

  package static func run() throws {
    let input = Descriptor.standardInput
    guard !input.isTerminal, let bytes = try input.readAll(limit: 64 << 10),
      let order = try? Wire.decode(Order.self, from: bytes[...])
    else { throw CofferError(.invalid, "Only Coffer starts that, for ssh or a browser.") }
    let stop = CurrentProcess.stopOnSignals()
    var store = Store(folder: FilePath(bytes: order.store), environment: try .ofProgram)
    store.monitor.isCancelled = { (try? stop.check()) == nil }
    let notices = OpeningNotices()
    do {
      try unlock(store, by: order, telling: notices)
      try report(.unlocked)
      try show(notices.all, whileUnlocked: store)
    } catch is NoDialog {
      try report(.noDialog)
    } catch let error as CofferError {
      try report(.stillLocked)
      // Nobody reads this process's messages, and the person knows of these already.
      guard error.kind != .cancelled, ![.dialogDeclined, .wrongPassword].contains(error) else {
        return
      }
      try show("The vault stays locked. \(error)", until: stop)
    }
  }

  private static func unlock(_ store: Store, by order: Order, telling notices: OpeningNotices)
    throws
  {
    guard try AgentClient(at: AgentAddress(of: store), monitor: store.monitor) == nil else {
      return
    }
    var (asking, opening) = (store, store)
    // The end of a pipe that is written to is ready to be read only once its reader has gone.
    asking.monitor.isCancelled = {
      store.monitor.isCancelled()
        || Readiness.wait(for: [.toRead(.standardOutput)], patience: .zero)
    }
    opening.monitor.tell = notices.add
    _ = try UnlockDialog(for: asking, asker: order.asker).unlock {
      try AgentProcess.start(for: opening, with: $0, idleSeconds: order.idleSeconds)
    }
  }

  private static func report(_ outcome: Outcome) throws {
    try Descriptor.standardOutput.write([outcome.rawValue][...])
  }

  /// What a vault says as it opens tells of that vault, so a lock takes it off the screen and waits
  /// for this process.
  private static func show(_ notices: [Message], whileUnlocked store: Store) throws {
    let address = try AgentAddress(of: store)
    guard !notices.isEmpty, let agent = try AgentClient(servingAt: address, monitor: store.monitor)
    else { return }
    try address.keyHolders.join()
    let (end, isStopped) = (agent.end, store.monitor.isCancelled)
    try show(
      notices.map(\.description).joined(separator: "\n\n"),
      until: Cancellation { isStopped() || end.wait(patience: .zero) })
  }

  private static func show(_ text: String, until stop: Cancellation) throws {
    let dialog = try Pinentry(until: stop)
    try dialog.show(text)
    try dialog.waitUntilDismissed()
  }
}
