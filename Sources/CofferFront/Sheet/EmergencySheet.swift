import CofferKit
import CofferSync
import CofferSystem

/// A page to print and keep: the Secret Key, where the copies are, and what to do with them. It is
/// written for someone who has never seen Coffer, and has no terminal.
package struct EmergencySheet {
  private static let left = 50
  private static let width = 495
  /// How many lines the list of copies has room for, and how many characters each.
  private static let placeLines = 12
  private static let placeLength = 84

  private var page = PDFPage()
  /// The baseline of the last line.
  private var y = 752

  package init(words: [String], store: FilePath, copies: Copies, made: Instant) {
    line("Coffer emergency sheet", .bold, size: 20, below: 10)
    line(
      "Made on \(made.local.prefix(10)). Keep it somewhere safe, away from the computer.", below: 18
    )
    add(words)
    heading("Password, or where the recovery phrase is kept")
    line("Write the password here only if nobody else can get at this sheet.")
    box(height: 28)
    add(Self.places(store: store, copies))
    if copies.remotes.contains(where: \.hasOtherWords) {
      line(
        "* The words above do not open this one. It takes the twelve that it was set up with, or the recovery phrase."
      )
    }
    addSteps(hasCloud: copies.remotes.contains { $0.name.hasPrefix(Target.rclonePrefix) })
  }

  /// As a PDF.
  package var document: [UInt8] { page.document }

  private mutating func add(_ words: [String]) {
    heading("Secret Key")
    let top = y
    box(height: 66)
    for (index, word) in words.enumerated() {
      let number = (index < 9 ? " " : "") + "\(index + 1)."
      page.text(
        "\(number) \(word)", .fixed, size: 13,
        at: (Self.left + 10 + index % 4 * 121, top - 25 - index / 4 * 19))
    }
  }

  private mutating func add(_ places: [(label: String, path: String)]) {
    heading("Where the copies are")
    y -= 2
    let most = max(1, Self.placeLines / places.count)
    for (label, path) in places {
      page.text(label, size: 9, at: (Self.left, y - 11))
      for part in Self.wrap(path, lines: most) {
        y -= 11
        page.text(part, .fixed, size: 8, at: (Self.left + 88, y))
      }
    }
    line(
      places.count == 1
        ? "There was no other copy when this sheet was made. Once there is, write down where, or print it anew."
        : "Write down where those disks are kept, and how to sign in to any storage service.",
      below: 16)
    box(height: 28)
  }

  private mutating func addSteps(hasCloud: Bool) {
    heading("To open the vault on another computer")
    let cloud =
      "If it is at a storage service, download its whole folder from that service's website."
    let steps = [
      ["Get one of the copies above: plug its disk in, or copy it to the computer."]
        + (hasCloud ? [cloud] : []),
      ["Install Coffer, which runs on Linux, and open it from the list of applications."],
      [
        "For a backup, choose \"Restore a backup\", and pick the newest file that ends in .coffer.",
        "For a synced copy, choose \"Join a vault\", and pick its folder.",
        "For the store itself, first copy its folder to .local/share/coffer in the home folder.",
      ],
      [
        "Enter the twelve words above, and the password.",
        "Or choose \"I have only the recovery phrase\", enter its 24 words, and choose a new password.",
      ],
    ]
    for (index, step) in steps.enumerated() {
      y -= 2
      page.text("\(index + 1).", size: 10, at: (Self.left, y - 13))
      for text in step { line(text, indent: 16) }
    }
    line(
      "On the computer that has the store, open Coffer and enter the password, or choose \"Forgot the password?\".",
      below: 20)
    line(
      "It takes a copy, and with it either the words and the password, or the recovery phrase.",
      .bold, below: 20)
    line("Nobody can recover them for you.", .bold)
  }

  private static func places(store: FilePath, _ copies: Copies) -> [(label: String, path: String)] {
    let folder = copies.schedule?.path
    let file = copies.lastBackupElsewhere ?? copies.lastBackupPath
    var places: [(label: String, path: String)] = []
    if let folder { places.append(("Backups", "\(folder)")) }
    if let file, file.parent != folder { places.append(("A backup", "\(file)")) }
    places += copies.remotes.map {
      ($0.hasOtherWords ? "A synced copy *" : "A synced copy", $0.target.bytes.printable)
    }
    return places + [("The store itself", "\(store)")]
  }

  /// A path that is too long loses its middle: its start names the disk, and its end the folder.
  private static func wrap(_ path: String, lines: Int) -> [String] {
    var scalars = Array(path.unicodeScalars)
    let room = lines * placeLength
    if scalars.count > room {
      scalars = scalars.prefix(room / 2 - 3) + "...".unicodeScalars + scalars.suffix(room / 2)
    }
    return stride(from: 0, to: scalars.count, by: placeLength).map {
      String(String.UnicodeScalarView(scalars[$0...].prefix(placeLength)))
    }
  }

  private mutating func heading(_ text: String) { line(text, .bold, size: 13, below: 28) }

  private mutating func line(
    _ text: String, _ font: PDFPage.Font = .plain, size: Int = 10, indent: Int = 0, below: Int = 13
  ) {
    y -= below
    page.text(text, font, size: size, at: (Self.left + indent, y))
  }

  private mutating func box(height: Int) {
    y -= 7 + height
    page.box(x: Self.left, y: y, width: Self.width, height: height)
  }
}
