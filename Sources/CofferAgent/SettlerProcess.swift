import CofferKit
import CofferSystem

/// The process that settles a room where that may take a while, so that nobody has to wait.
///
/// It is the `coffer` command, run with ``argument``. It is given no key, only the store's path, and
/// says nothing: what it fails to do is done after the next use.
package enum SettlerProcess {
  package static let argument = Array("__settle".utf8)

  private struct Order: BinaryCoded {
    let store: FilePath
    let isAwaited: Bool

    init(store: FilePath, isAwaited: Bool) { (self.store, self.isAwaited) = (store, isAwaited) }

    init(from reader: inout ByteReader) throws {
      (store, isAwaited) = (try reader.value(), try reader.value())
    }

    func write(to writer: inout ByteWriter) { writer.values(store, isAwaited) }
  }

  /// - Parameter isAwaited: Whether to return only once it is done, or held up by another program.
  static func start(for store: FilePath, isAwaited: Bool) throws {
    let order = Order(store: try store.absolute(), isAwaited: isAwaited)
    let child = try Subprocess(
      [CurrentProcess.sibling("coffer").bytes, argument], input: .bytes(order.encoded),
      output: isAwaited ? .pipe : .null, errors: .null, inOwnGroup: true)
    _ = try child.output?.readSome(limit: 1)
  }

  package static func run() throws {
    let input = Descriptor.standardInput
    guard !input.isTerminal, let bytes = try input.readAll(limit: 64 << 10),
      let order = try? Order(decoding: bytes[...])
    else {
      throw CofferError(.invalid, "Only Coffer starts that, after a use of the store.")
    }
    try CurrentProcess.detach()
    if !order.isAwaited { CurrentProcess.yieldToOthers() }
    var store = Store(folder: order.store, environment: try .live)
    let stop = CurrentProcess.stopOnSignals()
    store.monitor.isCancelled = { (try? stop.check()) == nil }
    let letGo: () -> Void = { try? CurrentProcess.releaseStandardStreams() }
    defer { letGo() }
    try store.settleOrPassOn(heldUp: letGo)
  }
}

extension Environment {
  /// This machine, for one of Coffer's own programs.
  package static var ofProgram: Environment {
    get throws {
      var environment = try live
      environment.settleElsewhere = { try SettlerProcess.start(for: $0, isAwaited: $1) }
      return environment
    }
  }
}
