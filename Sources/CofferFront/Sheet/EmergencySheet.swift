import CofferSystem

/// A page to print and keep, as a PDF: the Secret Key, and what to do with it.
package func emergencySheet(words: [String], store: FilePath, made: Instant) -> [UInt8] {
  var page = PDFPage()
  page.text("Coffer emergency sheet", .bold, size: 24, at: (60, 720))
  page.text(
    "Made on \(made.local.prefix(10)). Keep it somewhere safe, away from the computer.",
    at: (60, 696))

  page.text("Secret Key", .bold, size: 14, at: (60, 648))
  page.box(x: 60, y: 524, width: 475, height: 112)
  for (index, word) in words.enumerated() {
    let number = (index < 9 ? " " : "") + "\(index + 1)."
    page.text(
      "\(number) \(word)", .fixed, size: 14, at: (76 + index % 3 * 154, 610 - index / 3 * 24))
  }

  page.text("Password", .bold, size: 14, at: (60, 484))
  page.text("Write it here only if nobody else can get at this sheet.", at: (60, 466))
  page.box(x: 60, y: 414, width: 475, height: 40)

  page.text("The store, and its backups", .bold, size: 14, at: (60, 374))
  // A line of the boxes' width holds 79 characters at 10 points, and 96 at 8.
  let path = "\(store)".unicodeScalars
  let shown = path.count <= 96 ? String(path) : "..." + String(path.suffix(93))
  page.text(shown, .fixed, size: path.count < 80 ? 10 : 8, at: (60, 356))
  page.box(x: 60, y: 304, width: 475, height: 40)

  page.text("To open the vault on another computer", .bold, size: 14, at: (60, 264))
  let steps: [(String, PDFPage.Font)] = [
    ("1. Install Coffer, and copy the store's folder to that computer.", .plain),
    ("2. Give it the twelve words:", .plain),
    ("   coffer secret-key restore --store FOLDER", .fixed),
    ("3. Unlock it with the password:", .plain), ("   coffer unlock --store FOLDER", .fixed),
  ]
  for (index, (step, font)) in steps.enumerated() {
    page.text(step, font, at: (60, 242 - index * 19))
  }
  page.text(
    "It takes all three: the store, the words and the password. Nobody can recover them for you.",
    at: (60, 124))
  return page.document
}
