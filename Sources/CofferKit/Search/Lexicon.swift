import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// The words in the pictures and PDFs of one ``SearchPage``, each once, with the files that have it.
struct Lexicon: Sendable {
  private static var context: Context { Context("search-lexicon-v1") }

  /// The items whose words are here.
  private(set) var files: Set<Identifier> = []
  /// False if the words of some file could not be read, as when a sync has yet to bring them.
  private(set) var isWhole = true
  /// Folded. They rest sealed, under a key that ends with the index.
  private var words = Texts()
  /// For one word after another, the indexes among the page's entries of those that have it.
  private var holders: [UInt16] = []
  private var holderEnds: [Int] = []

  /// It needs no blocks lock: whoever lends the snapshot keeps out the commit that would free a block.
  init(of entries: [Entry], in snapshot: Snapshot, key: Key<Role.Sealing>) {
    var texts: [(index: Int, folded: [UInt8])] = []
    defer { for index in texts.indices { texts[index].folded.wipe() } }
    let reader = snapshot.reader()
    for (index, entry) in entries.enumerated()
    where entry.type == .file && entry.hasWords && snapshot.tree.entries[entry.id] === entry {
      guard
        var text = try? reader.words(of: snapshot.open(entry).file(attachment: nil, at: .top))
      else {
        isWhole = false
        continue
      }
      texts.append((index, text.folded))
      files.insert(entry.id)
      text.wipe()
    }
    gather(texts)
    guard !words.bytes.isEmpty else { return }
    let hidden = key.seal(words.bytes, in: Self.context)
    words.bytes.wipe()
    words.bytes = hidden
  }

  private mutating func gather(_ texts: [(index: Int, folded: [UInt8])]) {
    var byWord: [ByteString: [UInt16]] = [:]
    for (index, text) in texts {
      for word in text.split(whereSeparator: { $0 <= 32 }) {
        byWord[ByteString(word), default: []].append(UInt16(index))
      }
    }
    // An array that grew would leave copies behind.
    words.bytes.reserveCapacity(byWord.keys.reduce(0) { $0 + $1.bytes.count + 1 })
    for (word, indexes) in byWord {
      words.bytes += word.bytes
      words.bytes.append(0)
      words.ends.append(words.bytes.count)
      holders += indexes
      holderEnds.append(holders.count)
    }
  }

  /// Adds the words that each entry has.
  func mark(_ query: Query, in masks: inout [Query.Mask], key: Key<Role.Sealing>) throws {
    guard !words.bytes.isEmpty else { return }
    var open = Texts(bytes: try key.open(words.bytes, in: Self.context), ends: words.ends)
    defer { open.bytes.wipe() }
    for (number, word) in query.words.enumerated() {
      open.forEach(withWordStarting: word.bytes) { found in
        for index in holders[(found == 0 ? 0 : holderEnds[found - 1])..<holderEnds[found]] {
          masks[Int(index)] |= 1 << number
        }
      }
    }
  }
}

extension Entry {
  fileprivate var hasWords: Bool {
    guard let record = try? record, let content = record.content else { return false }
    return record.note(on: content.stream)?.findings.textSize ?? 0 > 0
  }
}
