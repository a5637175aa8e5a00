internal import CWayland
import CofferCrypto
import CofferSystem

/// The clipboard of a Wayland compositor's first seat, through a data-control protocol. The core
/// protocol will not do, since it serves only a window that has the focus.
final class WaylandSelection: Selection {
  /// A paste under way.
  private struct Transfer {
    let pipe: Descriptor
    let bytes: SecretBytes
    var sent = 0

    /// Writes what fits. Nil once all is written, or the reader has gone.
    func advanced() -> Transfer? {
      let count = try? bytes.withUnsafeBytes { try pipe.writeSome(.init(rebasing: $0[sent...])) }
      guard let count, sent + count < bytes.count else { return nil }
      return Transfer(pipe: pipe, bytes: bytes, sent: sent + count)
    }
  }

  /// Beyond this many stalled pastes the oldest is dropped, so that descriptors never run out.
  private static let transferLimit = 64

  private(set) var isOwned = true
  private let connection: WaylandConnection
  private let control: CofferDataControl
  private let source: WaylandConnection.Object
  private var transfers: [Transfer] = []
  private var isAnnounced = false

  init(_ content: Content, display: String) throws {
    let connection = try WaylandConnection(display: display)
    let managers = [coffer_ext_data_control, coffer_wlr_data_control].compactMap { control in
      connection.bind(control.manager).map { (control, $0) }
    }
    guard let (control, manager) = managers.first, let seat = connection.bind(control.seat),
      let source = connection.send(
        "create_data_source", to: manager, of: control.manager, [wl_argument()],
        making: control.source),
      let device = connection.send(
        "get_data_device", to: manager, of: control.manager, [wl_argument(), wl_argument(o: seat)],
        making: control.device)
    else { throw Unavailable("the Wayland compositor has no data-control protocol") }
    self.connection = connection
    self.control = control
    self.source = source

    connection.listen(to: source) { [unowned self] event, arguments in
      if event == "cancelled" { isOwned = false }
      if event == "send" { paste(content[String(cString: arguments[0].s)], to: arguments[1].h) }
    }
    connection.listen(to: device) { [unowned self] event, arguments in
      if event == "finished" { isOwned = false }
      if event == "selection" { isAnnounced = arguments[0].o != nil }
    }
    for offer in content.offers {
      offer.type.withCString {
        _ = connection.send("offer", to: source, of: control.source, [wl_argument(s: $0)])
      }
    }
    // A new device first hears of the selection that is there, which must not pass for ours.
    if !connection.synchronize() { isOwned = false }
    isAnnounced = false
    connection.send("set_selection", to: device, of: control.device, [wl_argument(o: source)])
    while isOwned, !isAnnounced {
      if !connection.awaitEvents() { isOwned = false }
    }
    guard isOwned else {
      throw Unavailable("the Wayland compositor did not hand over the clipboard")
    }
  }

  func serve() -> [Readiness]? {
    if !connection.handleEvents() { isOwned = false }
    transfers = transfers.compactMap { $0.advanced() }
    return [connection.input] + transfers.map { .toWrite($0.pipe) }
  }

  /// Destroying the source empties the clipboard only if it is still the selection.
  func clear() {
    guard isOwned else { return }
    connection.send("destroy", to: source, of: control.source)
    _ = connection.synchronize()
    isOwned = false
  }

  private func paste(_ bytes: SecretBytes?, to raw: Int32) {
    guard let pipe = try? Descriptor(adoptingNonblocking: raw, name: "a paste"), let bytes,
      let rest = Transfer(pipe: pipe, bytes: bytes).advanced()
    else { return }
    transfers = transfers.suffix(Self.transferLimit - 1) + [rest]
  }
}
