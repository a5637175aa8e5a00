import CofferCatalog
import CofferExchange
import CofferSystem

/// Finds, by their names, which JSON sidecar is whose among the files of one folder.
///
/// Google adds `.supplemental-metadata` or nothing to a picture's name, cuts that short, and then adds
/// the picture's number and `.json`.
struct TakeoutMatcher {
  /// A name and a number, as they are compared.
  private struct Key: Hashable {
    let name: [UInt8]
    let number: [UInt8]

    init(_ name: ArraySlice<UInt8>, _ number: ArraySlice<UInt8> = []) {
      (self.name, self.number) = (Array(name), Array(number))
    }

    /// Whatever its case and accents, and the marks that Google replaces in one name and not in the other.
    var loose: Key { Key(TakeoutMatcher.loose(name[...])[...], number[...]) }
  }

  /// The longest that a picture's name is before Google cuts it, less what an ending may add.
  private static let cutPictureLength = 50

  private let sidecars: [FileName]
  private let title: (Int) throws -> String?
  private var exact: [Key: Int] = [:]
  private var loose: [Key: Int] = [:]
  /// Those that may have been cut within the picture's name, by what is left of that.
  private var cut: [[UInt8]: [Int]] = [:]

  /// - Parameter title: Gives the picture's uncut name, from the sidecar with that index.
  init(sidecars names: [Name], title: @escaping (Int) throws -> String?) {
    (sidecars, self.title) = (names.map(FileName.init), title)
    for (index, name) in sidecars.enumerated() where !TakeoutNames.isAlbumFile(names[index]) {
      let key = Key(TakeoutNames.withoutSupplement(name.stem), name.number)
      (exact[key], loose[key.loose]) = (index, index)
      // A cut does not fall within a character, which may have two units.
      if name.stem.text.utf16.count >= TakeoutNames.cutLength - 1 {
        cut[Self.loose(name.stem), default: []].append(index)
        loose[Key(name.stem, name.number).loose] = index
      }
    }
  }

  /// The index of each picture's sidecar.
  ///
  /// - Parameter isMotion: Whether the picture with that index is a film short enough to be a still's.
  func match(_ names: [Name], isMotion: (Int) -> Bool) throws -> [Int?] {
    let pictures = names.map(FileName.init)
    var found = pictures.map { picture in
      Self.keys(picture.stem, picture.number, picture.suffix).lazy.compactMap { exact[$0] }.first
    }
    let taken = Set(found.compactMap(\.self))
    let lengths = Set(cut.keys.map(\.count)).sorted(by: >)
    for (index, picture) in pictures.enumerated() where found[index] == nil {
      found[index] =
        try byCutName(picture, lengths: lengths, leaving: taken)
        ?? byLooseName(picture, leaving: taken)
    }
    let stems = byStem(pictures, found)
    for (index, picture) in pictures.enumerated() where found[index] == nil {
      let original = isMotion(index) ? picture.stem : Self.unedited(picture)
      found[index] = original.flatMap { original in
        Self.keys(original, picture.number).lazy.compactMap { stems[$0.loose] }.first
      }
    }
    return found
  }

  /// A number in brackets is a part of the name that was uploaded, or else Google's own.
  private static func keys(
    _ stem: ArraySlice<UInt8>, _ number: ArraySlice<UInt8>, _ suffix: ArraySlice<UInt8> = []
  ) -> [Key] {
    [Key(stem + number + suffix), Key(stem + suffix, number)]
  }

  /// A picture that was uploaded with no ending has one, and its sidecar has not.
  private func byLooseName(_ picture: FileName, leaving taken: Set<Int>) -> Int? {
    let keys =
      Self.keys(picture.stem, picture.number, picture.suffix)
      + Self.keys(picture.stem, picture.number)
    return keys.compactMap { loose[$0.loose] }.first { !taken.contains($0) }
  }

  /// Names that differ only beyond the cut are told apart by the titles in their sidecars.
  private func byCutName(_ picture: FileName, lengths: [Int], leaving taken: Set<Int>) throws
    -> Int?
  {
    let stem = Self.loose(picture.stem)
    func isTitled(_ sidecar: Int, _ start: [UInt8]) throws -> Bool {
      Self.loose(Array((try title(sidecar) ?? "").utf8)[...]).starts(with: start)
    }
    let name = Self.loose(picture.stem + picture.suffix)
    for length in lengths where length <= name.count {
      let start = name.prefix(length)
      guard let group = cut[Array(start)] else { continue }
      // Its title may also be quite another, and then tells nothing.
      if let numbered = loose[Key(start, picture.number)], !taken.contains(numbered),
        try isTitled(numbered, stem) || !isTitled(numbered, Array(start))
      {
        return numbered
      }
      // Where the cut has taken the mark of an edited version, that has a number in its place.
      guard picture.number.isEmpty || group.count == 1 && sidecars[group[0]].number.isEmpty else {
        continue
      }
      let agreeing = try group.filter { try !taken.contains($0) && isTitled($0, stem) }
      if agreeing.count == 1 { return agreeing[0] }
    }
    return nil
  }

  /// The sidecars by the stems of their pictures, whether or not those are here.
  private func byStem(_ pictures: [FileName], _ found: [Int?]) -> [Key: Int] {
    var stems: [Key: Int] = [:]
    func file(_ sidecar: Int, under stem: ArraySlice<UInt8>, _ number: ArraySlice<UInt8>) {
      // The film of a.MP.jpg is a.MP.
      let bare = stem.suffix(3).folded.elementsEqual(".mp".utf8) ? stem.dropLast(3) : stem
      for stem in [stem, bare] { stems[Key(stem, number).loose] = sidecar }
    }
    for index in exact.values.sorted() {
      let name = Name(TakeoutNames.withoutSupplement(sidecars[index].stem))
      let ending = TakeoutNames.isPicture(name) ? FileName(name).suffix.count : 0
      file(index, under: name.bytes.dropLast(ending), sidecars[index].number)
    }
    for (picture, sidecar) in zip(pictures, found) {
      if let sidecar { file(sidecar, under: picture.stem, picture.number) }
    }
    return stems
  }

  /// The stem of an edited version's original. In a long name the mark may be cut short.
  static func unedited(_ picture: FileName) -> ArraySlice<UInt8>? {
    guard let hyphen = picture.stem.lastIndex(of: UInt8(ascii: "-")) else { return nil }
    let mark = picture.stem[hyphen...].folded
    let isCut = (picture.stem + picture.suffix).text.utf16.count >= cutPictureLength
    let isMark = PictureName.editMarks.contains { isCut ? $0.starts(with: mark) : $0 == mark }
    return isMark ? picture.stem[..<hyphen] : nil
  }

  private static func loose(_ name: ArraySlice<UInt8>) -> [UInt8] {
    name.folded.map { "\"%&'*./:;<>?\\|".utf8.contains($0) ? UInt8(ascii: "_") : $0 }
  }
}
