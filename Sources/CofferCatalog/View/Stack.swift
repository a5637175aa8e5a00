import CofferCrypto
import CofferLedger
import CofferMedia
import CofferModel
import CofferSystem

/// The files of one folder that are one picture, and so share a tile: a still, the versions that were
/// edited from it, its raw picture, and the film that makes it move.
///
/// No link is stored, so none can go stale. It all follows from names and facts.
package struct Stack: Sendable {
  /// In the order in which they would stand for the rest.
  package let stills: [Entry]
  package let film: Entry?

  package var members: [Entry] { stills + (film.map { [$0] } ?? []) }

  /// What is known of a member, with the ids of the others. One without a camera's date or a position
  /// has those of the rest, as editors strip them.
  package func media(of entry: Entry) -> Media? {
    guard var media = entry.shot?.media else { return nil }
    let others = members.filter { $0.id != entry.id }.compactMap(\.shot?.media)
    guard !others.isEmpty else { return media }
    let datings = ([media] + others).compactMap(\.dating)
    if media.dating.map({ $0.source > .sidecar }) ?? true {
      media.dating = datings.min { $0.source < $1.source }
    }
    media.position = media.position ?? others.lazy.compactMap(\.position).first
    media.otherHalf = (film?.id == entry.id ? stills.first : film)?.id.description
    media.versions = stills.filter { $0.id != entry.id }.map(\.id.description)
      .filter { $0 != media.otherHalf }
    return media
  }

  /// The same without those that a screen does not show.
  package func keeping(where isShown: (Entry) -> Bool) -> Stack {
    Stack(stills: stills.filter(isShown), film: film.flatMap { isShown($0) ? $0 : nil })
  }
}

extension Stack {
  /// The longest film that is taken for a still's by its name alone.
  private static let longestFilm = 4000
  /// The same where the still's name says that it moves.
  private static let longestMotion = 10_000

  /// Sorts files whose names have one base into stacks.
  static func all(among family: [Entry]) -> [Stack] {
    let ranked = family.map { (entry: $0, name: PictureName($0.title)) }.sorted {
      (rank($0.entry, $0.name), $0.entry.id) < (rank($1.entry, $1.name), $1.entry.id)
    }
    var piles: [[(entry: Entry, name: PictureName)]] = []
    for still in ranked where still.entry.shot?.facts.format.kind == .picture {
      let pile = piles.firstIndex { pile in
        pile.allSatisfy { other in
          // Two plain pictures, such as a.jpg and a.png, are two pictures.
          (still.name.isEdited != other.name.isEdited || still.entry.isRaw != other.entry.isRaw)
            && still.entry.mayBeOfOneMoment(with: other.entry)
        }
      }
      if let pile { piles[pile].append(still) } else { piles.append([still]) }
    }
    var films = ranked.map(\.entry).filter { $0.shot?.facts.format.kind == .film }
    let stacks = piles.map { pile in
      let isMotion = pile.contains(where: \.name.isMotion)
      let marks = pile.compactMap(\.entry.shot?.facts.pairing).filter { !$0.isEmpty }
      let index = films.firstIndex { film in
        guard let facts = film.shot?.facts, facts.canBeShown else { return false }
        if !marks.isEmpty && !facts.pairing.isEmpty { return marks.contains(facts.pairing) }
        if isMotion { return facts.milliseconds <= longestMotion }
        return facts.milliseconds <= longestFilm
          && pile.allSatisfy { film.mayBeOfOneDay(with: $0.entry) }
      }
      return Stack(stills: pile.map(\.entry), film: index.map { films.remove(at: $0) })
    }
    return stacks + films.map { Stack(stills: [], film: $0) }
  }

  private static func rank(_ entry: Entry, _ name: PictureName) -> Int {
    if entry.shot?.facts.canBeShown != true { return 3 }
    return entry.isRaw ? 2 : name.isEdited ? 0 : 1
  }
}

extension Entry {
  fileprivate var isRaw: Bool { shot?.facts.format == .raw }

  /// A camera's counter comes round again, so one name is not enough where the clocks disagree.
  fileprivate func mayBeOfOneMoment(with other: Entry) -> Bool {
    clock(apartFrom: other, trusting: .camera) <= 2
  }

  /// The same for a film, whose header is in UTC. A program that copies a film may renew that date, and
  /// then only an identifier joins the two.
  fileprivate func mayBeOfOneDay(with still: Entry) -> Bool {
    clock(apartFrom: still, trusting: .container) <= 26 * 3600
  }

  /// Zero unless both have a date from a source that is trusted so far.
  private func clock(apartFrom other: Entry, trusting source: Dating.Source) -> Int64 {
    guard let own = shot?.facts.dating, let theirs = other.shot?.facts.dating,
      max(own.source, theirs.source) <= source
    else { return 0 }
    return abs(own.time.reading - theirs.time.reading)
  }
}
