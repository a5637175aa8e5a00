import CofferCatalog
import CofferExchange
import CofferMedia
import CofferSystem

/// Finds names for what a Takeout brings to one folder. Google numbers the pictures of one name anew each
/// time, so a name does not say which picture it is.
struct Namesakes {
  struct Picture {
    enum Standing: Equatable {
      case new
      /// The folder has its bytes under that name, or has had as an album's copy.
      case known(as: Name)
      /// It has been here, and is to stay away.
      case gone
    }

    let name: Name
    var standing = Standing.new
  }

  struct Sidecar {
    let name: Name
    let title: String
    let taken: Int64?
  }

  /// A picture, its edited version, its film and their sidecar, as far as they have come together.
  private struct Family {
    var pictures: [Picture]
    var sidecar: Sidecar?

    var newcomers: [Name] { pictures.filter { $0.standing == .new }.map(\.name) }
    var number: Bytes { FileName(sidecar?.name ?? pictures[0].name).number }

    /// What a member is called with another number. One that is not Google's is a part of the name.
    func name(_ member: Name, numbered new: Bytes) -> Name {
      guard new != number else { return member }
      let parts = FileName(member)
      let stem = Array(parts.stem) + (parts.number == number ? [] : Array(parts.number))
      return Name(stem + Array(new) + Array(parts.suffix))
    }
  }

  private typealias Bytes = ArraySlice<UInt8>

  private struct Key: Hashable {
    let text: [UInt8]
    let number: Bytes

    /// Alike for the names that a picture's sidecar has had over the years.
    init(sidecar name: Name) {
      let parts = FileName(name)
      (text, number) = (Array(TakeoutNames.withoutSupplement(parts.stem)), parts.number)
    }

    /// Alike for a picture, its edited version and its film.
    init(bare name: Name) {
      let parts = FileName(name)
      let stem = (TakeoutMatcher.unedited(parts) ?? parts.stem).folded
      text = stem.suffix(3).elementsEqual(".mp".utf8) ? Array(stem.dropLast(3)) : stem
      number = parts.number
    }

    /// Alike for all of a family, and perhaps for others.
    init(family name: Name, number: Bytes) {
      text = FileName(name).stem.prefix { !".-(".utf8.contains($0) }.prefix(40).folded
      self.number = number
    }
  }

  private struct Identity: Hashable {
    let title: String
    let taken: Int64?

    init(_ sidecar: Sidecar) { (title, taken) = (sidecar.title, sidecar.taken) }
  }

  /// By the names that they come with. What is to be left out has none.
  private(set) var targets: [Name: Name] = [:]
  private let wasAnothers: (_ name: Name, _ member: Name) -> Bool
  private let stored: Set<Name>
  private var given: Set<Name> = []
  private var numbers: Set<Key> = []
  private var lastNumber: [[UInt8]: Int] = [:]
  private var sidecarsByName: [Key: Sidecar] = [:]
  private var sidecarsByIdentity: [Identity: [Sidecar]] = [:]

  /// - Parameters:
  ///   - stored: The names of all that is in the folder.
  ///   - wasAnothers: Whether a name has been that of a picture other than the one that comes as `member`.
  init(
    pictures: [Picture], sidecars: [Sidecar], stored: Set<Name>, storedSidecars: [Sidecar],
    wasAnothers: @escaping (_ name: Name, _ member: Name) -> Bool
  ) throws {
    (self.stored, self.wasAnothers) = (stored, wasAnothers)
    for name in stored { numbers.insert(Key(family: name, number: FileName(name).number)) }
    for sidecar in storedSidecars {
      sidecarsByName[Key(sidecar: sidecar.name)] = sidecar
      sidecarsByIdentity[Identity(sidecar), default: []].append(sidecar)
    }
    for picture in pictures {
      if case .known(let name) = picture.standing { give(name, to: picture.name) }
    }
    // The surest signs go first, so that no guess takes another's name.
    var rest = try Self.families(pictures, sidecars)
    rest = rest.filter { !placeByBytes($0) }
    rest = rest.filter { !placeBySidecar($0) }
    rest = rest.filter { !placeAsNamed($0) }
    for family in rest { placeAnew(family) }
  }

  private static func families(_ pictures: [Picture], _ sidecars: [Sidecar]) throws -> [Family] {
    let matcher = TakeoutMatcher(sidecars: sidecars.map(\.name)) { sidecars[$0].title }
    let found = try matcher.match(pictures.map(\.name)) { index in
      let name = pictures[index].name
      return MediaFormat(namedBy: name.bytes)?.kind == .film || FileName.hasEnding(name, "mp")
    }
    var families = sidecars.map { Family(pictures: [], sidecar: $0) }
    var bare: [Key: Int] = [:]
    // An original's name is shorter than that of its edited version.
    for (picture, sidecar) in zip(pictures, found).sorted(by: {
      $0.0.name.bytes.count < $1.0.name.bytes.count
    }) {
      let key = Key(bare: picture.name)
      let index = sidecar ?? bare[key] ?? families.count
      if index == families.count {
        bare[key] = index
        families.append(Family(pictures: []))
      }
      families[index].pictures.append(picture)
    }
    return families
  }

  /// A family of which the folder has a picture takes that one's number.
  private mutating func placeByBytes(_ family: Family) -> Bool {
    for picture in family.pictures {
      guard case .known(let name) = picture.standing else { continue }
      let number = [family.number, FileName(name).number, []].first {
        family.name(picture.name, numbered: $0) == name
      }
      guard let number else { continue }
      if let sidecar = family.sidecar {
        let wanted = family.name(sidecar.name, numbered: number)
        if let old = sidecarsByName[Key(sidecar: wanted)] {
          // Its date may have been corrected.
          guard old.title == sidecar.title, !given.contains(old.name) else { continue }
          give(old.name, to: sidecar.name)
        } else if !family.pictures.contains(where: { $0.standing == .gone }) {
          guard !given.contains(wanted) else { continue }
          give(wanted, to: sidecar.name)
        }
      }
      for member in family.newcomers {
        let wanted = family.name(member, numbered: number)
        if isFree(wanted, for: member) {
          give(wanted, to: member)
        } else {
          placeAnew(Family(pictures: [Picture(name: member)]))
        }
      }
      return true
    }
    return false
  }

  /// So does one whose sidecar it has, with the same title and time.
  private mutating func placeBySidecar(_ family: Family) -> Bool {
    guard let sidecar = family.sidecar else { return false }
    let alike = sidecarsByIdentity[Identity(sidecar)] ?? []
    for old in alike.filter({ $0.name == sidecar.name }) + alike where !given.contains(old.name) {
      guard placeNewcomers(of: family, numbered: FileName(old.name).number) else { continue }
      give(old.name, to: sidecar.name)
      return true
    }
    return false
  }

  private mutating func placeAsNamed(_ family: Family) -> Bool {
    guard let sidecar = newSidecar(of: family) else {
      return placeNewcomers(of: family, numbered: family.number)
    }
    // Its picture is here under a name that the person has given it.
    let renamed =
      family.newcomers.isEmpty ? family.pictures.first.flatMap { targets[$0.name] } : nil
    let name = renamed.map { Name(Array($0.bytes) + Array(".json".utf8)) } ?? sidecar.name
    guard sidecarsByName[Key(sidecar: name)] == nil, !given.contains(name),
      placeNewcomers(of: family, numbered: family.number)
    else { return false }
    give(name, to: sidecar.name)
    return true
  }

  /// Gives it a number that nothing of a like name has.
  private mutating func placeAnew(_ family: Family) {
    let members = family.newcomers + (newSidecar(of: family).map { [$0.name] } ?? [])
    guard let first = members.first else { return }
    let text = Key(family: first, number: []).text
    while true {
      lastNumber[text, default: 0] += 1
      let number = Bytes("(\(lastNumber[text, default: 0]))".utf8)
      let names = members.map { family.name($0, numbered: number) }
      guard zip(names, members).allSatisfy({ isFree($0.0, for: $0.1) }),
        !names.contains(where: { numbers.contains(Key(family: $0, number: number)) })
      else { continue }
      for (member, name) in zip(members, names) { give(name, to: member) }
      return
    }
  }

  /// That of a picture that has gone does not come back either.
  private func newSidecar(of family: Family) -> Sidecar? {
    family.pictures.contains { $0.standing == .gone } ? nil : family.sidecar
  }

  private mutating func placeNewcomers(of family: Family, numbered number: Bytes) -> Bool {
    let names = family.newcomers.map { family.name($0, numbered: number) }
    guard zip(names, family.newcomers).allSatisfy({ isFree($0.0, for: $0.1) }) else { return false }
    for (member, name) in zip(family.newcomers, names) { give(name, to: member) }
    return true
  }

  private func isFree(_ name: Name, for member: Name) -> Bool {
    !stored.contains(name) && !given.contains(name) && !wasAnothers(name, member)
  }

  private mutating func give(_ name: Name, to member: Name) {
    targets[member] = name
    given.insert(name)
    numbers.insert(Key(family: name, number: FileName(name).number))
  }
}
