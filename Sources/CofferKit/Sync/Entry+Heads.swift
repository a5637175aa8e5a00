import CofferCatalog
import CofferCrypto
import CofferLedger

extension Entry {
  /// The one in use first. Of two folders, that is the one in which the item shows.
  func heads(of field: Name, in tree: Tree) throws
    -> [(edit: Identifier, value: Value)]
  {
    let heads = Array(try record.heads(of: field).reversed())
    guard field == Field.parent else { return heads }
    let shown = tree.parent(of: self).encoded[...]
    return heads.filter { $0.value.data == shown } + heads.filter { $0.value.data != shown }
  }
}
