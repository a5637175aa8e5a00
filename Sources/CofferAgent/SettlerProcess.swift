import CofferKit
import CofferSystem

/// The process that settles a large room, so that nobody waits for that.
///
/// It is the `coffer` command, run with ``argument``. It is given no key, only the store's path, and
/// says nothing: what it fails to do is done after the next use.
package enum SettlerProcess {
  package static let argument = Array("__settle".utf8)

  static func start(for store: FilePath) throws {
    let child = try Subprocess(
      [CurrentProcess.sibling("coffer").bytes, argument], input: .bytes(store.absolute().encoded),
      output: .null, errors: .null, inOwnGroup: true)
    withExtendedLifetime(child) {}
  }

  package static func run() throws {
    let input = Descriptor.standardInput
    guard !input.isTerminal, let bytes = try input.readAll(limit: 64 << 10),
      let folder = try? FilePath(decoding: bytes[...])
    else {
      throw CofferError(.invalid, "Only Coffer starts that, after a use of the store.")
    }
    try CurrentProcess.detach()
    CurrentProcess.yieldToOthers()
    var store = Store(folder: folder, environment: try .live)
    let stop = CurrentProcess.stopOnSignals()
    store.monitor.isCancelled = { (try? stop.check()) == nil }
    try store.settleOrPassOn()
  }
}

extension Environment {
  /// This machine, for one of Coffer's own programs.
  package static var ofProgram: Environment {
    get throws {
      var environment = try live
      environment.settleElsewhere = { try SettlerProcess.start(for: $0) }
      return environment
    }
  }
}
