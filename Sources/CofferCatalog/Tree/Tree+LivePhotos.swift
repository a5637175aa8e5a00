import CofferCrypto
import CofferLedger
import CofferMedia
import CofferModel
import CofferSystem

/// A Live Photo is a still and a film in one folder. Both carry one identifier; where a program has
/// stripped it, they share a name and the film is short. No link is stored, so none can go stale.
extension Tree {
  private static let longestFilm = 4000
  private static let stillEndings: [Name] = [".HEIC", ".heic", ".JPG", ".jpg", ".JPEG", ".jpeg"]
  private static let filmEndings: [Name] = [".MOV", ".mov", ".MP4", ".mp4"]

  package func otherHalf(of entry: Entry) -> Entry? {
    guard let other = bestMatch(for: entry), bestMatch(for: other)?.id == entry.id else {
      return nil
    }
    return other
  }

  package func media(of entry: Entry) -> Media? {
    entry.shot.map { Media(facts: $0.facts, otherHalf: otherHalf(of: entry)?.id.description) }
  }

  private func bestMatch(for entry: Entry) -> Entry? {
    guard let own = entry.shot?.facts, isLive(entry) else { return nil }
    let (folder, stem) = (parent(of: entry), entry.title.stem)
    let marked = (halves[own.pairing] ?? []).compactMap { entries[$0] }.filter {
      $0.shot?.facts.format.kind != own.format.kind && parent(of: $0) == folder && isLive($0)
    }.sorted { $0.id < $1.id }
    if let match = marked.first(where: { $0.title.stem == stem }) ?? marked.first { return match }
    let endings = own.format.kind == .film ? Self.stillEndings : Self.filmEndings
    return endings.flatMap { children(of: [folder], titled: Name(stem.bytes + $0.bytes)) }.first {
      guard let other = $0.shot?.facts else { return false }
      return other.format.kind != own.format.kind && (own.pairing.isEmpty || other.pairing.isEmpty)
        && max(own.milliseconds, other.milliseconds) <= Self.longestFilm
    }
  }
}

extension Name {
  /// Without the last dot and what follows it.
  fileprivate var stem: Name {
    Name(bytes[..<(bytes.lastIndex(of: UInt8(ascii: ".")) ?? bytes.endIndex)])
  }
}
