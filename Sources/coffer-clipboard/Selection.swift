import CofferSystem

/// The clipboard of one display, while this process owns it.
protocol Selection {
  /// False once something else has been copied, or the display has gone.
  var isOwned: Bool { get }

  /// Does a bounded amount of work, never waiting for a pasting client. Returns what to wait for
  /// before the next turn, or nil if there is more to do already.
  func serve() -> [Readiness]?

  /// Empties the clipboard if it is still ours, and waits until the display has done so.
  func clear()
}

/// The display's clipboard cannot be had.
struct Unavailable: Error, CustomStringConvertible {
  let reasons: [String]

  init(_ reasons: String...) { self.reasons = reasons }
  init(all reasons: [String]) { self.reasons = reasons }

  var description: String {
    "Nothing was copied: \(reasons.joined(separator: ", and ")). "
      + "Run this in a desktop session, or leave out -c to print the value."
  }
}

/// Offers `content` on Wayland if the compositor allows it, and otherwise on X11.
func takeClipboard(for content: Content) throws -> any Selection {
  let systems: [(variable: String, take: (String) throws -> any Selection)] = [
    ("WAYLAND_DISPLAY", { try WaylandSelection(content, display: $0) }),
    ("DISPLAY", { try X11Selection(content, display: $0) }),
  ]
  var reasons: [String] = []
  for system in systems {
    guard let display = CurrentProcess.variable(system.variable) else { continue }
    do {
      return try system.take(String(decoding: display, as: UTF8.self))
    } catch let error as Unavailable {
      reasons += error.reasons.map { "\($0) (\(system.variable) is \(display.printable))" }
    }
  }
  let none = "there is no display (neither WAYLAND_DISPLAY nor DISPLAY is set, as over SSH)"
  throw Unavailable(all: reasons.isEmpty ? [none] : reasons)
}
