import CofferKit
import CofferMedia
import CofferTestSupport

extension Person {
  /// Notes what a worker might have found. It is no edit, so the model expects nothing to change.
  mutating func examine() throws {
    guard let item = pick(try vault.items(recursively: true).filter { $0.type == .file }) else {
      return
    }
    var facts = MediaFacts(format: .jpeg)
    (facts.width, facts.height) = (4, 3)
    let isPicture = random.number(below: 3) > 0
    let thumbnail = isPicture ? Array("thumbnail of step \(step.number)".utf8) : []
    let words = random.number(below: 3) > 0 ? Array("word\(step.number) ".utf8) : nil
    var findings = Findings(isPicture ? facts : nil, edition: 1 + random.number(below: 2))
    findings.textSize = words?.count
    let derived = thumbnail + (words ?? [])
    // A file that has a derived stream would keep it, and no worker finds less than it did before.
    guard !derived.isEmpty else { return }
    try vault.perform(NoteFindings([(item.byID, findings, derived)]))
  }
}
