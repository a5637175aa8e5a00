import CofferKit
import CofferKitTestSupport

/// Sidecars. To apply one is no change of a person's, so the model is told nothing of it, and goes on
/// expecting that what was purged stays so.
extension Person {
  /// Puts one beside a file, which passes for a picture from then on.
  mutating func addSidecar() throws {
    let files = try vault.items(recursively: true).filter {
      $0.content?.size != Sighting.sidecarSize
    }
    guard let file = pick(files.filter { $0.type == .file }) else { return }
    let more = #""description": "caption \#(step.number)", "favorited": true,"#
    // With a byte order mark, its first byte is no value's number.
    let text = "\u{feff}".utf8 + SampleTakeout.sidecar("", taken: step.number, more)
    let bytes = text + [UInt8](repeating: 32, count: Sighting.sidecarSize - text.count)
    if file.media == nil { try vault.note(.made(), on: file.byID) }
    try vault.put(bytes, at: file.path.plain.parent.appending(title: "\(file.path.title).json"))
  }

  func applySidecars() throws { try vault.perform(ApplySidecars()) }
}

extension Sighting {
  /// No value's content has this size.
  static let sidecarSize = 999
}
