import CofferKit
import CofferSystem

// Fills the vault at COFFER_STORE with logins in one commit, for the benchmark. Standard input has
// the vault's password, and then a line for each login: path, user name, password, URL and any notes,
// with tabs between them.
//
// With the argument `pictures`, it has stored files pass for pictures instead. Each line then has a
// path, a date, a camera, a position and any words.

do {
  let vault = try Store().unlock(with: Password(readLine() ?? ""))
  if CurrentProcess.arguments.last == Array("pictures".utf8) {
    try notePictures(in: vault)
    CurrentProcess.exit(0)
  }
  var logins: [(path: ItemPath, changes: [Change])] = []
  while let fields = readLine()?.split(separator: "\t").map(String.init) {
    guard (4...5).contains(fields.count) else {
      throw CofferError(.invalid, "A login needs four or five fields.")
    }
    logins.append(
      (
        ItemPath(parsing: Array(fields[0].utf8)),
        [.username(fields[1]), .secret(fields[2]), .addURL(fields[3])]
          + fields[4...].map { .field("notes", $0) }
      ))
  }
  try vault.perform(AddLogins(logins))
} catch {
  try? Descriptor.standardError.write("bench-fill: \(error)\n")
  CurrentProcess.exit(1)
}
