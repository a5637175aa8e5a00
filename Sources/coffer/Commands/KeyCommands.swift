import CofferAgent
import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Option {
  static let newPasswordFile = value(
    "new-password-file", "FILE", "Read the new password from FILE", values: .file)
}

extension Command {
  static var initialize: Command {
    let derivations: KeyValuePairs<String, KeyDerivation> = [
      "argon2id": .argon2id, "scrypt": .scrypt, "pbkdf2": .pbkdf2,
    ]
    let kdf = Option.value(
      "kdf", "KDF", "The key derivation (argon2id by default)",
      values: .choices(derivations.map(\.key)))
    let room = Option.value("room", "SIZE", "Set aside this much room, such as 2G; 80M by default")
    let cover = Option.value("cover", "SIZE", "Add this much to the room")
    let chosen = Dictionary(
      uniqueKeysWithValues: derivations.map { (Array($0.key.utf8), $0.value) })
    return Command(
      "init", "Make a store and its first vault",
      details: """
        It shows the Secret Key: 12 words that this device remembers, and that any other device needs \
        as well as the password. Nobody can recover either for you.
        """,
      options: [kdf, room, cover],
      examples: ["coffer init", "coffer init --store /media/usb/vault --room 2G"]
    ) { call in
      guard !call.has(.wordsFile) else {
        throw call.misuse("A new store makes its own Secret Key.")
      }
      let (givenRoom, givenCover) = (try call.size(room), try call.size(cover))
      let store = try call.store
      try store.requireVacant()
      if store.holdsOtherFiles {
        Console.warn(
          "\(store.folder) has other files in it, which stay as they are: not encrypted. A store is best kept in a folder of its own, and 'coffer put' stores files in it."
        )
      }
      let given = try call.givenPassword()
      let password = try SecretInput.newPassword(given: given, option: "--password-file")
      let asks = given == nil && givenCover == nil
      let size = try givenRoom ?? (asks ? call.askForRoom(in: store) : 0)
      try store.lockAgentIfVacant()
      let derivation = call[kdf].flatMap { chosen[$0] } ?? .argon2id
      let vault = try store.showing("Creating") {
        try $0.create(
          password: password, derivation: derivation, cover: givenCover ?? 0, room: size)
      }
      Console.say("Created a vault in \(store.folder). This is its Secret Key:")
      try call.print(words: vault.secretKey.words)
      Console.say(
        """
        Write these words down, and keep them away from this computer. On any other
        device, a copy of the store opens only with both the words and your password.
        Nobody can recover either for you.
        """)
    }
  }
}

extension Call {
  func newPassword() throws -> Password {
    let given = try self[.newPasswordFile].map { try SecretInput.read(file: $0, "A password") }
    return try SecretInput.newPassword(given: given, option: "--new-password-file")
  }
}
