import CofferCommandLine
import CofferCrypto
import CofferKit
import CofferSystem

/// The person's own editor, on a file that is only in memory.
struct TextEditor {
  /// Vim and its kin would keep the text in swap, undo and history files under the home folder.
  private static let vimOptions = [
    "-n", "-i", "NONE", "-c", "set noundofile nobackup nowritebackup viminfo= nomodeline",
  ]

  private let command: [UInt8]
  private let folder: MemoryFolder
  private let file: FilePath

  init(text: [UInt8]) throws {
    guard let folder = try MemoryFolder(named: "coffer-edit-\(Identifier.random())") else {
      throw CofferError(
        .failed,
        "Neither XDG_RUNTIME_DIR nor /dev/shm is in memory, so the text would reach a disk. Leave out --editor."
      )
    }
    let named = ["VISUAL", "EDITOR"].lazy.compactMap(CurrentProcess.variable).first { !$0.isEmpty }
    (self.folder, file) = (folder, folder.path.appending("text"))
    command = named ?? Array("editor".utf8)
    try DiskFiles().write(text, to: file)
  }

  /// The text as the editor leaves it. Another call goes on from there.
  func run() throws -> [UInt8] {
    let options = isVim ? Self.vimOptions.map { Array($0.utf8) } : []
    // As with git, the variable is a line for the shell.
    let shell = [
      Array("/bin/sh".utf8), Array("-c".utf8),
      Array("trap : INT QUIT; ".utf8) + command + #" "$@""#.utf8,
    ]
    let status = try CurrentProcess.ignoringInterrupts {
      try Subprocess(
        shell + [Array("editor".utf8)] + options + [file.bytes], environment: environment
      )
      .wait(until: Console.stop)
    }
    guard status.succeeded else {
      throw CofferError(
        .failed, "The editor \(status), so nothing was changed. Check VISUAL and EDITOR.")
    }
    guard let text = try Descriptor(reading: file).readAll(limit: Change.valueLimit + 2) else {
      throw CofferError.valueTooLarge
    }
    return text
  }

  /// Leaves the text where it is after the command has ended, and returns that place.
  func keepText() throws -> FilePath {
    try folder.keep()
    return file
  }

  /// What the editor keeps on the side goes to memory too.
  private var environment: [String: [UInt8]] {
    var variables: [String: [UInt8]] = [:]
    for setting in CurrentProcess.environment {
      let name = setting.prefix { $0 != UInt8(ascii: "=") }
      variables[name.text] = Array(setting.dropFirst(name.count + 1))
    }
    variables["COFFER_PASSWORD_FILE"] = nil
    for name in ["TMPDIR", "XDG_CACHE_HOME", "XDG_STATE_HOME"] {
      variables[name] = folder.path.bytes
    }
    return variables
  }

  /// By the program that its name leads to, since `vi` and `editor` are links.
  private var isVim: Bool {
    let name = Array(command.prefix { $0 != UInt8(ascii: " ") })
    let folders = (CurrentProcess.variable("PATH") ?? []).split(separator: UInt8(ascii: ":"))
    let places =
      name.contains(.slash)
      ? [FilePath(bytes: name)] : folders.map { FilePath(bytes: Array($0)).appending(name) }
    let program = places.lazy.compactMap { try? DiskFiles().resolve($0) }.first?.name ?? name
    return ["vim", "nvim", "gvim"].contains { program.starts(with: $0.utf8) }
  }
}
