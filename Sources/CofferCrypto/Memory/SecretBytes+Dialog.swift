import CofferSystem

extension SecretBytes {
  /// Asks in a dialog for a line that is not shown.
  package static func ask(
    _ text: String, prompt: String, complaint: String?, in dialog: Pinentry, limit: Int
  ) throws -> SecretBytes {
    try SecretBytes(capacity: limit) {
      try dialog.askSecret(text, prompt: prompt, complaint: complaint, into: $0)
    }
  }
}
