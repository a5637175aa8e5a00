import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// The folded text of some items, end to end, so that one pass finds a word in all of them.
struct SearchPage: Sendable {
  private static var context: Context { Context("search-page-v1") }

  private(set) var entries: [Entry] = []
  /// For each item: its title, a zero, and its labels, each with a zero after it.
  private var open = Texts()
  /// Its notes and the fields that are not secret. They rest sealed, under a key that ends with the index.
  private var sealed = Texts()
  /// These two are made for the first search that wants them.
  private var traits: TraitPage?
  private var lexicon: Lexicon?

  init(of all: [Entry], in snapshot: Snapshot, key: Key<Role.Sealing>) throws {
    let reader = TextReader()
    for entry in all where !entry.isFolder && snapshot.tree.isLive(entry) {
      entries.append(entry)
      try reader.read(entry, in: snapshot, open: &open.bytes, sealed: &sealed.bytes)
      open.ends.append(open.bytes.count)
      sealed.ends.append(sealed.bytes.count)
    }
    guard !sealed.bytes.isEmpty else { return }
    let hidden = key.seal(sealed.bytes, in: Self.context)
    sealed.bytes.wipe()
    sealed.bytes = hidden
  }

  var hasSealedText: Bool { !sealed.bytes.isEmpty }

  /// Whether it can be searched for everything.
  var isComplete: Bool { traits != nil && lexicon?.isWhole == true }

  /// Not for use while an index is being consulted.
  func completed(in snapshot: Snapshot, key: Key<Role.Sealing>) -> SearchPage {
    guard !isComplete else { return self }
    var page = self
    page.traits = traits ?? TraitPage(of: entries, in: snapshot)
    page.lexicon = Lexicon(of: entries, in: snapshot, key: key)
    return page
  }

  /// Drops the words of a file that has changed or gone, and with them all that it has of others.
  mutating func dropWords(of id: Identifier) {
    if lexicon?.files.contains(id) == true { lexicon = nil }
  }

  /// The items here that have every word, in their own text or in that of their folders.
  func matches(
    for query: Query, in scope: SearchScope, forgiving: Bool, _ folders: FolderScores,
    key: Key<Role.Sealing>
  ) throws -> [SearchHit] {
    var notes = Texts(ends: sealed.ends)
    if hasSealedText { notes.bytes = try key.open(sealed.bytes, in: Self.context) }
    defer { notes.bytes.wipe() }
    var inOpen = [Query.Mask](repeating: 0, count: entries.count)
    var (inNotes, inTraits, inContent) = (inOpen, inOpen, inOpen)
    if scope == .everything {
      traits?.mark(query, in: &inTraits)
      try lexicon?.mark(query, in: &inContent, key: key)
    }
    for (index, word) in query.words.enumerated() {
      for clue in forgiving ? word.clues : [word.bytes] {
        open.forEach(having: clue) { inOpen[$0] |= 1 << index }
      }
      notes.forEach(having: word.bytes) { inNotes[$0] |= 1 << index }
    }
    let everyWord = query.everyWord
    return entries.indices.compactMap { index in
      let own = inOpen[index] | inNotes[index] | inTraits[index] | inContent[index]
      guard own | folders.anyWord == everyWord else { return nil }
      let above = folders.scores(above: entries[index])
      guard own | above.words == everyWord else { return nil }
      let elsewhere = Elsewhere(
        notes: inNotes[index], traits: inTraits[index], content: inContent[index])
      return match(index, query, forgiving: forgiving, above: above, elsewhere)
    }
  }

  private func match(
    _ index: Int, _ query: Query, forgiving: Bool, above: FolderScores.Scores,
    _ elsewhere: Elsewhere
  ) -> SearchHit? {
    let text = open[index]
    let title = text.prefix { $0 != 0 }
    // They begin with the title's zero, so that none counts as the start of the text.
    let labels = text[title.endIndex...]
    var total = query.isAll(of: title) ? Score.wholeTitle : 0
    var weakest = Int.max
    for (number, word) in query.words.enumerated() {
      var best = max(
        above.points.isEmpty ? 0 : above.points[number],
        elsewhere.points(ofWord: number))
      for (part, place) in [(title, Score.Place.title), (labels, .label)] {
        guard let fit = word.fit(in: part) ?? (forgiving ? word.nearFit(in: part) : nil) else {
          continue
        }
        best = max(best, Score.of(fit, in: place))
      }
      guard best > 0 else { return nil }
      (total, weakest) = (total + best, min(weakest, best))
    }
    return SearchHit(
      entry: entries[index], score: total, weakest: weakest, title: ByteString(title),
      hasTypo: forgiving)
  }
}

/// The words that an item has where it does not matter how well they fit.
private struct Elsewhere {
  let notes: Query.Mask
  let traits: Query.Mask
  let content: Query.Mask

  func points(ofWord number: Int) -> Int {
    if notes & 1 << number != 0 { return Score.of(.inside, in: .sealed) }
    if traits & 1 << number != 0 { return Score.of(.wordStart, in: .trait) }
    return content & 1 << number != 0 ? Score.of(.wordStart, in: .content) : 0
  }
}

/// Draws the text out of items. Each thread has its own, since threads that compare with the same
/// names contend for their counts of references.
private struct TextReader {
  private let username = Name(Field.username.text)
  private let urls = Name(Field.urls.text)
  private let notes = Field.secret("notes")
  private let password = Field.secret("password")
  private let labels = [Field.tag, Field.attachment].map { Array($0("").bytes) }
  private let secret = Array(Field.secret("").bytes)
  private let kind = Array(Field.kind("").bytes)

  func read(_ entry: Entry, in snapshot: Snapshot, open: inout [UInt8], sealed: inout [UInt8])
    throws
  {
    var values: [Value] = []
    var hasKinds = false
    // A title's own zeros would end it early, which only lowers its rank.
    open.append(folding: entry.title.bytes)
    try entry.forEachValue { field, data in
      if field == username {
        open.append(folding: data)
      } else if field == urls {
        var list = ByteReader(data)
        for _ in 0..<((try? list.count()) ?? 0) { open.append(folding: (try? list.blob()) ?? []) }
      } else if field == password {
        return
      } else if field.bytes.starts(with: secret) {
        values.append(Value(field: field, form: .sealed, data: data))
      } else if field.bytes.starts(with: kind) {
        hasKinds = true
      } else if let family = labels.first(where: { field.bytes.starts(with: $0) }) {
        open.append(folding: field.bytes.dropFirst(family.count))
      }
    }
    guard !values.isEmpty else { return }
    // To open a value takes only the record's id and type, and decoding the rest would take longer.
    let record = hasKinds ? try entry.record : Record(id: entry.id, type: entry.type)
    for value in values
    where value.field == notes
      || !record.spec(of: Name(value.field.bytes.dropFirst(secret.count))).isMasked
    {
      // A damaged value is for `verify` to name, and must not stop every search.
      var text = (try? OpenRecord(record, keyring: snapshot.keyring).plaintext(of: value)) ?? []
      sealed.append(folding: text[...])
      text.wipe()
    }
  }
}
