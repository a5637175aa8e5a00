import CofferKit
import CofferMedia
import CofferSystem

/// Notes what the workers would have found, for the files that standard input names.
func notePictures(in vault: Vault) throws {
  // It is as long as a usual one, since the words lie behind it.
  let thumbnail = [UInt8](repeating: 0, count: 30_000)
  var made: [NoteFindings.Made] = []
  while let fields = readLine()?.split(separator: "\t").map(String.init) {
    guard (4...5).contains(fields.count) else {
      throw CofferError(.invalid, "A picture needs four or five fields.")
    }
    var facts = MediaFacts(format: .jpeg)
    (facts.width, facts.height) = (4000, 3000)
    facts.dating = CaptureTime(parsing: Array(fields[1].utf8)).map { Dating($0, from: .camera) }
    (facts.camera, facts.position) = (fields[2], Position(parsing: fields[3]))
    let words = Array(fields[4...].joined().utf8)
    var findings = Findings(facts)
    findings.textSize = words.count
    made.append(
      (ItemPath(parsing: Array(fields[0].utf8)), findings, words.isEmpty ? nil : thumbnail + words))
  }
  try vault.perform(NoteFindings(made))
}
