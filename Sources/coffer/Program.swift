import CofferCommandLine
import CofferFront

/// The whole command. Its parsing, help, completions and manual page all come from here.
var program: Program { makeProgram(of: groups) }

/// Scripts call `get` by the thousand, and declaring the other commands would be a tenth of its time.
func programNeeded(for words: [[UInt8]]) -> Program {
  words.first == Array("get".utf8) ? makeProgram(of: [CommandGroup("Items", [.get])]) : program
}

private var groups: [CommandGroup] {
  [
    CommandGroup("In the browser", [.app]),
    CommandGroup(
      "Items", [.add, .get, .show, .edit, .ls, .find, .mv, .tag, .merge, .rm, .trash, .history]),
    CommandGroup("Files", [.put, .cat, .extract, .thumbnails, .album, .duplicates]),
    CommandGroup("Codes and passwords", [.otp, .generate, .audit]),
    CommandGroup("Locking", [.unlock, .lock, .status, .folder, .autoLock, .pin, .fingerprint]),
    CommandGroup(
      "The vault",
      [
        .initialize, .vault, .room, .cover, .passwd, .secretKey, .recovery, .verify, .compact,
        .import,
        .export,
      ]),
    CommandGroup(
      "Backup and sync",
      [.backup, .restoreArchive, .remote, .sync, .join, .devices, .conflicts]),
    CommandGroup("Phone and family", [.mirror, .phone]),
    CommandGroup("This device", [.doctor, .keystore, .securityKey, .fade]),
    CommandGroup("Other programs", [.browser, .passkey, .run, .inject, .gitCredential, .sshAgent]),
  ]
}

private func makeProgram(of groups: [CommandGroup]) -> Program {
  Program(
    "coffer", "One private vault for passwords, notes, keys and files", version: "0.1.0",
    details: """
      Items are named by slash paths, such as Work/GitHub, or by id. In a path, \\/, \\: and \\\\ \
      stand for those characters, and \\xHH for any byte. At a terminal, a name that is no path is a \
      search. Secrets are read from a prompt, a file or \
      standard input, never from an argument.
      """,
    options: [
      .store, .passwordFile, .passwordCommand, .wordsFile, .folderPasswordFile, .keyPINFile, .json,
      .yes,
    ],
    groups: groups,
    examples: [
      "coffer init", "coffer add Work/GitHub --username ann --generate", "coffer get Work/GitHub",
      "coffer put ~/Pictures/Holiday",
    ],
    sections: [
      ManualSection(
        "Environment", "",
        entries: [
          "COFFER_STORE": "The store, unless --store is given.",
          "COFFER_PASSWORD_FILE": "A file that holds the vault's password.",
          "COFFER_KEYSTORE":
            "tpm, secret-service or file, in place of the keystore that was picked.",
          "COFFER_TCTI": "The TPM, as tpm2-tss names one; device:/dev/tpmrm0 by default.",
          "COFFER_FINGERPRINT_SOCKET": "Where the fingerprint helper listens.",
          "COFFER_FIDO_SOCKETS":
            "Sockets, between colons, to find security keys at in place of USB.",
          "COFFER_BREACH_URL": "What 'audit --breaches' asks, in place of Pwned Passwords.",
          "VISUAL, EDITOR": "The program for 'edit --editor'.",
          "NO_COLOR": "Turns off colour.",
        ]),
      ManualSection(
        "Files", "",
        entries: [
          "$XDG_DATA_HOME/coffer": "The store, by default. A copy made at rest is a backup.",
          "$XDG_STATE_HOME/coffer": "What this device remembers, such as the Secret Key.",
          "$XDG_RUNTIME_DIR/coffer": "The agent's sockets; /tmp/coffer-UID where that is not set.",
        ]),
      ManualSection(
        "Exit status", "After Ctrl-C the command tidies up and then ends by that signal.",
        entries: [
          "0": "Done.", "1": "Another failure.", "2": "Wrong usage, or input over a limit.",
          "3": "Not found.", "4": "Ambiguous, or already there.", "5": "Locked.",
          "6": "Wrong password.", "7": "Damaged.", "8": "Partly done. Each failure is named.",
        ]),
    ], supplier: Names.supply)
}
