import CofferCatalog
import CofferCrypto

extension Tree {
  func previewStanding(of item: Identifier) -> PreviewCache.Standing {
    guard entries[item]?.isPlaced == true else { return .gone }
    return keys(inside: item).isEmpty ? .open : .inLockedFolder
  }
}
