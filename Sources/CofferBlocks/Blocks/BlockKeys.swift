import CofferCrypto
import CofferSystem

/// A block that its owner has named or recognised, with all that is needed to seal or open it.
package struct Block: Sendable {
  package let name: BlockName
  package let kind: BlockKind
  package let epoch: Identifier
  let cipher: Cipher
  let parent: Key<Role.Blocks>

  var pages: ChunkCipher { ChunkCipher(parent.pages(of: name.encoded, cipher: cipher)) }
}

/// The keys with which one owner, a vault or a password, names and seals its blocks.
///
/// A block has no clear bytes, so its kind, cipher and epoch go into the MAC in its name, and
/// recognising a name is trying each of the few possibilities.
package struct BlockKeys: Sendable {
  package typealias Epoch = (id: Identifier, key: Key<Role.Blocks>)

  /// The cipher of new blocks and streams.
  package let cipher: Cipher
  private let naming: Key<Role.Naming>
  private let epochs: [Epoch]
  private var others: [BlockKeys] = []

  /// - Parameter epochs: At least one. The first seals new blocks.
  package init(naming: Key<Role.Naming>, epochs: [Epoch], cipher: Cipher) {
    self.naming = naming
    self.epochs = epochs
    self.cipher = cipher
  }

  /// Names a new block. It must be written at most once, since its key comes from its name.
  package func mint(_ kind: BlockKind, in folder: UInt8? = nil) -> Block {
    var random = Identifier.random()
    if let folder { random.firstByte = folder }
    let tag = naming.mac(Self.context(random, kind, cipher, epochs[0].id))
    let name = BlockName(random: random, tag: Identifier(bytes: tag))
    return Block(name: name, kind: kind, epoch: epochs[0].id, cipher: cipher, parent: epochs[0].key)
  }

  /// The block of that name, if these keys named it as one of `kinds`.
  package func recognize(_ name: BlockName, as kinds: [BlockKind]) -> Block? {
    let tag = name.tag.encoded
    for epoch in epochs {
      for cipher in Cipher.allCases {
        for kind in kinds
        where naming.isValid(tag, for: Self.context(name.random, kind, cipher, epoch.id)) {
          return Block(name: name, kind: kind, epoch: epoch.id, cipher: cipher, parent: epoch.key)
        }
      }
    }
    return others.lazy.compactMap { $0.recognize(name, as: kinds) }.first
  }

  /// Keys that name blocks as these do, and recognise those of `other` as well.
  package func recognizing(_ other: BlockKeys?) -> BlockKeys {
    var both = self
    if let other { both.others.append(other) }
    return both
  }

  /// The two folders, one for each copy, of the blocks that must be found without a catalog.
  package func folders(for kind: BlockKind) -> [UInt8] {
    let pick = naming.mac(Context("block-folders-v1", [kind.rawValue]))
    // As 256 leaves 1, the sum of the bytes and the number that they spell leave the same rest.
    let step = pick.dropFirst().reduce(0) { $0 + Int($1) } % 255
    return [pick[0], pick[0] &+ 1 &+ UInt8(step)]
  }

  /// Names both copies of a slot or a root.
  package func mintPair(_ kind: BlockKind) -> [Block] {
    folders(for: kind).map { mint(kind, in: $0) }
  }

  private static func context(
    _ random: Identifier, _ kind: BlockKind, _ cipher: Cipher, _ epoch: Identifier
  ) -> Context {
    Context("block-name-v1", random.encoded, [kind.rawValue, cipher.rawValue], epoch.encoded)
  }
}

/// A beacon is filler whose name says that the vault has an epoch. The naming key outlasts every
/// epoch, so a holder of any of the vault's keys can see one, and can make one too.
extension BlockKeys {
  /// In a folder of its own, since blocks that gather in one would point to a hidden vault.
  package func beacon(of epoch: Identifier) -> BlockName {
    beacon(of: epoch, in: naming.mac(Context("beacon-folder-v1", epoch.encoded))[0])
  }

  /// Where format 1 puts them and looks for them: one in each folder of the roots.
  package func beaconsOfFormat1(of epoch: Identifier) -> [BlockName] {
    folders(for: .root).map { beacon(of: epoch, in: $0) }
  }

  package func isBeacon(_ name: BlockName) -> Bool {
    naming.isValid(name.tag.encoded, for: Self.beacon(name.random))
  }

  /// A name that takes `key` to come by.
  package func sign(under key: Key<Role.Naming>) -> BlockName {
    let random = Identifier(bytes: key.mac(Context("sign-v1")))
    let tag = key.mac(Context("sign-name-v1", random.encoded))
    return BlockName(random: random, tag: Identifier(bytes: tag))
  }

  private func beacon(of epoch: Identifier, in folder: UInt8) -> BlockName {
    var random = Identifier(bytes: naming.mac(Context("beacon-v1", epoch.encoded, [folder])))
    random.firstByte = folder
    return BlockName(random: random, tag: Identifier(bytes: naming.mac(Self.beacon(random))))
  }

  private static func beacon(_ random: Identifier) -> Context {
    Context("beacon-name-v1", random.encoded)
  }
}
