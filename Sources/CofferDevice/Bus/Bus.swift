internal import CSDBus
import CofferSystem

/// A private connection to a D-Bus bus, for one thread. It closes when it is dropped.
///
/// Anybody on a bus may send anybody a signal, whatever was subscribed to. So a service is known
/// here by the unique name of its connection, which the bus stamps on each message and never reuses.
package final class Bus {
  /// The bus itself, as a sender and as an interface. No connection can have this name.
  static let driver = "org.freedesktop.DBus"

  private let sd: CofferSDBus
  private let connection: OpaquePointer?
  private let patience: Duration

  package static func systemAddress(variable: (String) -> [UInt8]? = CurrentProcess.variable)
    -> String
  {
    variable("DBUS_SYSTEM_BUS_ADDRESS").map { String(decoding: $0, as: UTF8.self) }
      ?? "unix:path=/run/dbus/system_bus_socket"
  }

  /// - Parameter patience: How long connecting, and each call, may take.
  package init(address: String, patience: Duration) throws {
    guard let sd = coffer_sd_bus()?.pointee else { throw BusError("libsystemd is not installed") }
    var made: OpaquePointer?
    try check(sd.new(&made))
    (self.sd, connection, self.patience) = (sd, made, patience)
    try check(sd.set_address(connection, address))
    try check(sd.set_bus_client(connection, 1))
    try check(sd.start(connection))
    let deadline = SystemClock().uptime + patience
    while try check(sd.is_ready(connection)) == 0 {
      guard SystemClock().uptime < deadline else { throw BusError("the bus does not answer") }
      if try check(sd.process(connection, nil)) == 0 { _ = sd.wait(connection, 100_000) }
    }
  }

  deinit { _ = sd.close_unref(connection) }

  /// Calls a method, and returns what `owner` itself replied.
  @discardableResult
  package func call(
    _ owner: String, _ path: String, _ interface: String, _ method: String, _ texts: String...,
    number: UInt32? = nil
  ) throws -> BusValue {
    var (request, reply): (OpaquePointer?, OpaquePointer?)
    var error = sd_bus_error()
    defer {
      _ = sd.message_unref(request)
      _ = sd.message_unref(reply)
      sd.error_free(&error)
    }
    try check(sd.message_new_method_call(connection, &request, owner, path, interface, method))
    for text in texts {
      try check(text.withCString { sd.message_append_basic(request, code("s"), $0) })
    }
    if var number { try check(sd.message_append_basic(request, code("u"), &number)) }
    let status = sd.call(connection, request, patience.microseconds, &error, &reply)
    if status < 0, let name = text(error.name) {
      throw BusError(text(error.message) ?? name, name: name)
    }
    try check(status)
    guard text(sd.message_get_sender(reply)) == owner else {
      throw BusError("another program answered in place of \(owner)")
    }
    return try values(in: reply)
  }

  /// The next signal from `owner` or from the bus itself. Nil if something else comes, or nothing.
  package func nextSignal(from owner: String?, within time: Duration) throws -> BusSignal? {
    var message: OpaquePointer?
    defer { _ = sd.message_unref(message) }
    // A wait that fails was interrupted, or else the next turn fails too.
    if try check(sd.process(connection, &message)) == 0 {
      _ = sd.wait(connection, time.microseconds)
    }
    guard let message, sd.message_is_signal(message, nil, nil) > 0,
      let sender = text(sd.message_get_sender(message)), sender == owner || sender == Self.driver,
      let path = text(sd.message_get_path(message)),
      let interface = text(sd.message_get_interface(message)),
      let member = text(sd.message_get_member(message))
    else { return nil }
    return BusSignal(path: path, name: "\(interface).\(member)", values: try values(in: message))
  }

  /// Reads to the end of the message, or of the container that has been entered.
  private func values(in message: OpaquePointer?) throws -> BusValue {
    func basic<Value: BitwiseCopyable>(_ type: CChar, _ empty: Value) throws -> Value {
      var value = empty
      try check(
        withUnsafeMutableBytes(of: &value) { sd.message_read_basic(message, type, $0.baseAddress) })
      return value
    }
    var list: [BusValue] = []
    var type: CChar = 0
    var contents: UnsafePointer<CChar>?
    while try check(sd.message_peek_type(message, &type, &contents)) > 0 {
      switch type {
      case code("s"), code("o"):
        list.append(.text(text(try basic(type, UnsafePointer<CChar>?.none)) ?? ""))
      case code("u"): list.append(.number(try basic(type, UInt32(0))))
      case code("b"): list.append(.flag(try basic(type, Int32(0)) != 0))
      case code("h"):
        let raw = try basic(type, Int32(-1))
        list.append(.file(try Descriptor(duplicating: raw, name: "a file from the bus")))
      case code("a"), code("r"), code("e"), code("v"):
        try check(sd.message_enter_container(message, type, contents))
        let inner = try values(in: message)
        try check(sd.message_exit_container(message))
        list.append(type == code("v") ? inner[0] : inner)
      default:
        try check(sd.message_skip(message, nil))
        list.append(.other)
      }
    }
    return .list(list)
  }
}

@discardableResult
private func check(_ status: Int32) throws -> Int32 {
  guard status >= 0 else { throw BusError(SystemError.reason(for: -status)) }
  return status
}

private func code(_ letter: Unicode.Scalar) -> CChar { CChar(letter.value) }

private func text(_ string: UnsafePointer<CChar>?) -> String? { string.map { String(cString: $0) } }

extension Duration {
  fileprivate var microseconds: UInt64 { UInt64(self / .microseconds(1)) }
}
