import CofferLedger
import CofferMedia

/// The two things that are drawn from a file, in the order in which they come.
enum ExaminationKind: CaseIterable, Sendable {
  /// What it is, and its thumbnail.
  case facts
  case text

  func isDue(after note: MediaNote?) -> Bool {
    switch self {
    case .facts: note?.findings.isOutdated ?? true
    case .text: note?.findings.awaitsReading ?? false
    }
  }
}
