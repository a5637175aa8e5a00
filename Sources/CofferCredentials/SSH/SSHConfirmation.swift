/// The field by which an SSH item says that its key asks before each signature.
package enum SSHConfirmation {
  package static let field = "confirm"
  package static let yes = "yes"

  /// Anything but a plain no is a yes, so that a slip of the hand leaves no key unguarded.
  package static func isWanted(by value: String?) -> Bool {
    let word = (value ?? "").filter { !$0.isWhitespace }.lowercased()
    return !["", "no", "false", "off", "0"].contains(word)
  }
}
