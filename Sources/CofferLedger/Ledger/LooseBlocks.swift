import CofferBlocks
import CofferSystem

/// The data blocks that may have room to give back: those that this store has written part-filled, and
/// those that it has seen a file leave. No other block is ever removed unasked, since one that nothing
/// here has named may be waiting for its root.
package struct LooseBlocks: StoreState {
  package static let label = "loose-blocks"

  package enum Use: Equatable, Sendable {
    /// A file has left it on this device.
    case unknown
    /// One has left it on another, which moves the rest. It goes here only if it is empty.
    case leftElsewhere
    /// So many bytes, which are all that it ever held.
    case whole(Int)
    case partial(Int)

    package var size: Int? {
      switch self {
      case .whole(let size), .partial(let size): size
      case .unknown, .leftElsewhere: nil
      }
    }
  }

  /// Repacking waits until it would free this many blocks, so that most puts need none.
  package static let gainWanted = 3

  package fileprivate(set) var uses: [BlockName: Use] = [:]

  /// Whether a block is worth repacking. The others take at most 1.2 times what they hold.
  package static func isSparse(_ size: Int, _ geometry: Geometry) -> Bool {
    size * 6 < geometry.capacity * 5
  }

  /// How many blocks it would free to repack some of these sizes.
  package static func gain(of sizes: [Int], _ geometry: Geometry) -> Int {
    sizes.count - (sizes.reduce(0, +) + geometry.capacity - 1) / geometry.capacity
  }

  package func isDue(_ geometry: Geometry) -> Bool {
    let sizes = uses.values.compactMap(\.size)
    return sizes.count < uses.count || Self.gain(of: sizes, geometry) >= Self.gainWanted
  }

  fileprivate init() {}

  package init(from reader: inout ByteReader) throws {
    for _ in 0..<(try reader.count()) {
      let (name, kind, size) = (
        try BlockName(from: &reader), try reader.byte(), try reader.number()
      )
      let all: [Use] = [.unknown, .leftElsewhere, .whole(size), .partial(size)]
      guard kind < all.count else { throw Malformed() }
      uses[name] = all[Int(kind)]
    }
  }

  package func write(to writer: inout ByteWriter) {
    writer.list(uses.sorted { $0.key < $1.key }) { writer, each in
      writer.value(each.key)
      switch each.value {
      case .unknown: writer.byte(0)
      case .leftElsewhere: writer.byte(1)
      case .whole: writer.byte(2)
      case .partial: writer.byte(3)
      }
      writer.number(each.value.size ?? 0)
    }
  }

  fileprivate mutating func take(_ news: some Sequence<(key: BlockName, value: Use?)>) {
    for (name, use) in news {
      let isOwn = uses[name] != nil && uses[name] != .leftElsewhere
      uses[name] = use == .leftElsewhere && isOwn ? .unknown : use
    }
  }
}

extension Ledger {
  package var looseBlocks: LooseBlocks {
    get throws {
      var all = try state(LooseBlocks.self) ?? LooseBlocks()
      all.take(newsOfBlocks)
      return all
    }
  }

  /// Notes what is known of a block, or with nil that it has nothing to give.
  package mutating func note(_ use: LooseBlocks.Use?, of name: BlockName) {
    newsOfBlocks.updateValue(use, forKey: name)
    isChanged = true
  }

  /// Notes the blocks of the streams that `old` had and `new` has not, and of those that a merge has doubled.
  mutating func noteBlocks(leaving old: Record, for new: Record?, as use: LooseBlocks.Use) {
    for stream in old.streams {
      let now = new?.stream(stream.id)
      guard now == nil || now?.hasCopies == true && !stream.hasCopies else { continue }
      for name in (now ?? stream).blocks where newsOfBlocks[name] != .unknown {
        note(use, of: name)
      }
    }
  }

  mutating func storeNewsOfBlocks() throws {
    guard !newsOfBlocks.isEmpty else { return }
    // An empty one stays, since forgetting a memo makes a commit wait for the disk once more.
    try setState(looseBlocks)
    newsOfBlocks = [:]
  }
}
