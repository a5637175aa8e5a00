internal import CXCB
import CofferCrypto
import CofferSystem

/// The CLIPBOARD selection of an X server (ICCCM, section 2).
///
/// A value goes out in one request, never in increments, so no paste has to be waited for.
final class X11Selection: Selection {
  private(set) var isOwned = false
  private let connection: OpaquePointer
  private let content: Content
  private var atoms: [String: xcb_atom_t] = [:]
  private var window: xcb_window_t = 0
  /// The server's time when the selection was taken.
  private var since: xcb_timestamp_t = 0

  init(_ content: Content, display: String) throws {
    self.content = content
    connection = xcb_connect(display, nil)
    guard xcb_connection_has_error(connection) == 0,
      let root = xcb_setup_roots_iterator(xcb_get_setup(connection)).data?.pointee.root
    else { throw Unavailable("the X server cannot be reached") }

    // In units of four bytes, and with room for the request's own fields.
    let room = 4 * Int(xcb_get_maximum_request_length(connection)) - 32
    guard content.offers.allSatisfy({ $0.bytes.count <= room }) else {
      throw Unavailable("the value is too large for the X server")
    }
    let names = ["CLIPBOARD", "TARGETS", "TIMESTAMP"] + content.offers.map(\.type)
    let cookies = names.map { xcb_intern_atom(connection, 0, UInt16($0.utf8.count), $0) }
    for (name, cookie) in zip(names, cookies) {
      atoms[name] = take(xcb_intern_atom_reply(connection, cookie, nil))?.atom
    }

    window = xcb_generate_id(connection)
    xcb_create_window(
      connection, 0, window, root, 0, 0, 1, 1, 0, UInt16(XCB_WINDOW_CLASS_INPUT_ONLY.rawValue), 0,
      XCB_CW_EVENT_MASK.rawValue, [XCB_EVENT_MASK_PROPERTY_CHANGE.rawValue])
    since = serverTime()
    xcb_set_selection_owner(connection, window, atom("CLIPBOARD"), since)
    isOwned = owner == window
    guard isOwned else { throw Unavailable("the X server did not hand over the clipboard") }
  }

  deinit { xcb_disconnect(connection) }

  func serve() -> [Readiness]? {
    guard let event = xcb_poll_for_event(connection) else {
      if xcb_connection_has_error(connection) != 0 { isOwned = false }
      return [.toRead(xcb_get_file_descriptor(connection))]
    }
    defer { free(event) }
    // The top bit marks an event that a client sent. Errors, as for a window that has gone, are 0.
    switch Int32(event.pointee.response_type & 0x7f) {
    case XCB_SELECTION_REQUEST:
      answer(UnsafeRawPointer(event).load(as: xcb_selection_request_event_t.self))
    case XCB_SELECTION_CLEAR:
      isOwned = false
    default:
      break
    }
    return nil
  }

  func clear() {
    guard isOwned, owner == window else { return }
    // With this time, the server ignores the request if something was copied a moment ago.
    xcb_set_selection_owner(connection, 0, atom("CLIPBOARD"), since)
    isOwned = owner == window
  }

  private var owner: xcb_window_t? {
    let cookie = xcb_get_selection_owner(connection, atom("CLIPBOARD"))
    return take(xcb_get_selection_owner_reply(connection, cookie, nil))?.owner
  }

  private func atom(_ name: String) -> xcb_atom_t { atoms[name] ?? 0 }

  /// A client learns the time only from events, so this causes one.
  private func serverTime() -> xcb_timestamp_t {
    set(XCB_ATOM_WM_NAME.rawValue, of: window, type: XCB_ATOM_STRING.rawValue, to: [UInt8]())
    xcb_flush(connection)
    while let event = xcb_wait_for_event(connection) {
      defer { free(event) }
      if event.pointee.response_type == XCB_PROPERTY_NOTIFY {
        return UnsafeRawPointer(event).load(as: xcb_property_notify_event_t.self).time
      }
    }
    return 0
  }

  private func answer(_ request: xcb_selection_request_event_t) {
    var notice = xcb_selection_notify_event_t()
    notice.response_type = UInt8(XCB_SELECTION_NOTIFY)
    (notice.time, notice.requestor) = (request.time, request.requestor)
    (notice.selection, notice.target) = (request.selection, request.target)
    // Old clients name no property, and expect the target's.
    let property = request.property == 0 ? request.target : request.property
    if convert(to: request.target, property: property, of: request.requestor) {
      notice.property = property
    }
    // Every event is sent as 32 bytes, though this one's fields take fewer.
    var event = [CChar](repeating: 0, count: 32)
    event.withUnsafeMutableBytes { $0.storeBytes(of: notice, as: type(of: notice)) }
    xcb_send_event(connection, 0, request.requestor, 0, event)
    xcb_flush(connection)
  }

  private func convert(to target: xcb_atom_t, property: xcb_atom_t, of client: xcb_window_t) -> Bool
  {
    if target == atom("TARGETS") {
      let targets = ["TARGETS", "TIMESTAMP"] + content.offers.map(\.type)
      set(property, of: client, type: XCB_ATOM_ATOM.rawValue, to: targets.map(atom))
    } else if target == atom("TIMESTAMP") {
      set(property, of: client, type: XCB_ATOM_INTEGER.rawValue, to: [since])
    } else if let offer = content.offers.first(where: { atom($0.type) == target }) {
      // TEXT leaves the encoding to the owner, which names it in the reply.
      let type = offer.type == "TEXT" ? atom("UTF8_STRING") : target
      offer.bytes.withUnsafeBytes { set(property, of: client, type: type, bytes: $0, unit: 1) }
    } else {
      return false
    }
    return true
  }

  private func set<Unit: FixedWidthInteger>(
    _ property: xcb_atom_t, of window: xcb_window_t, type: xcb_atom_t, to units: [Unit]
  ) {
    units.withUnsafeBytes {
      set(property, of: window, type: type, bytes: $0, unit: MemoryLayout<Unit>.size)
    }
  }

  private func set(
    _ property: xcb_atom_t, of window: xcb_window_t, type: xcb_atom_t,
    bytes: UnsafeRawBufferPointer, unit: Int
  ) {
    xcb_change_property(
      connection, UInt8(XCB_PROP_MODE_REPLACE.rawValue), window, property, type, UInt8(8 * unit),
      UInt32(bytes.count / unit), bytes.baseAddress)
  }
}

/// The fields of a reply, which is then freed.
private func take<Reply>(_ reply: UnsafeMutablePointer<Reply>?) -> Reply? {
  defer { free(reply) }
  return reply?.pointee
}
