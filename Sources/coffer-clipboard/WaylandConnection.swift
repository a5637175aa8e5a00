internal import CWayland
import CofferSystem

/// A connection to a Wayland compositor.
final class WaylandConnection {
  typealias Object = OpaquePointer
  typealias Interface = UnsafePointer<wl_interface>

  /// Takes an event's name and its arguments, which are valid during the call.
  private final class Handler {
    let handle: (String, UnsafeMutablePointer<wl_argument>) -> Void

    init(_ handle: @escaping (String, UnsafeMutablePointer<wl_argument>) -> Void) {
      self.handle = handle
    }
  }

  private let display: OpaquePointer
  private let registry: Object
  private var handlers: [Handler] = []
  /// The number of the first global object of each interface.
  private var globals: [String: UInt32] = [:]

  init(display name: String) throws {
    // It would overrule the name, and stands for a descriptor that is closed by now.
    unsetenv("WAYLAND_SOCKET")
    let unreachable = Unavailable("the Wayland compositor cannot be reached")
    guard let display = wl_display_connect(name), let registry = wl_display_get_registry(display)
    else { throw unreachable }
    self.display = display
    self.registry = registry
    listen(to: registry) { [unowned self] event, arguments in
      guard event == "global", case let interface = String(cString: arguments[1].s) else { return }
      if globals[interface] == nil { globals[interface] = arguments[0].u }
    }
    guard synchronize() else { throw unreachable }
  }

  deinit { wl_display_disconnect(display) }

  var input: Readiness { .toRead(wl_display_get_fd(display)) }

  /// Version 1 of a global object, or nil if the compositor has none.
  func bind(_ interface: Interface) -> Object? {
    globals[String(cString: interface.pointee.name)].flatMap {
      OpaquePointer(wl_registry_bind(registry, $0, interface, 1))
    }
  }

  /// Sends a request. One that makes an object takes an empty argument in its place.
  @discardableResult
  func send(
    _ request: String, to object: Object, of interface: Interface, _ arguments: [wl_argument] = [],
    making new: Interface? = nil
  ) -> Object? {
    let requests = UnsafeBufferPointer(
      start: interface.pointee.methods, count: Int(interface.pointee.method_count))
    guard let opcode = requests.firstIndex(where: { String(cString: $0.name) == request }) else {
      preconditionFailure("\(request) is not in the interface's table")
    }
    var arguments = arguments
    return wl_proxy_marshal_array_flags(object, UInt32(opcode), new, 1, 0, &arguments)
  }

  func listen(
    to object: Object, _ handle: @escaping (String, UnsafeMutablePointer<wl_argument>) -> Void
  ) {
    let handler = Handler(handle)
    handlers.append(handler)
    wl_proxy_add_dispatcher(
      object,
      { context, _, _, message, arguments in
        guard let context, let message, let arguments else { return 0 }
        Unmanaged<Handler>.fromOpaque(context).takeUnretainedValue()
          .handle(String(cString: message.pointee.name), arguments)
        return 0
      }, Unmanaged.passUnretained(handler).toOpaque(), nil)
  }

  /// Waits until the compositor has handled every request. False if the connection is lost.
  func synchronize() -> Bool { wl_display_roundtrip(display) >= 0 }

  /// Waits for events and handles them. False if the connection is lost.
  func awaitEvents() -> Bool { wl_display_dispatch(display) >= 0 }

  /// Handles the events that have come, without waiting. False if the connection is lost.
  func handleEvents() -> Bool {
    if wl_display_prepare_read(display) == 0, wl_display_read_events(display) < 0 { return false }
    return wl_display_dispatch_pending(display) >= 0
  }
}
