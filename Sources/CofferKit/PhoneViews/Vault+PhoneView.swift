import CofferCatalog
import CofferCrypto
import CofferLedger

extension Entry {
  /// What a phone needs to see it.
  var grant: Phone.Grant { shot == nil ? .items : .pictures }
}

extension Vault {
  /// The item with an id, if the phone that is asking may see it. One that it may not see is to the phone
  /// as one that is not there.
  func entry(_ id: String, forPhoneIn snapshot: Snapshot) throws -> Entry {
    let grants = try phone(granted: .add, in: snapshot).grants
    guard grants != [.add] else { throw CofferError.beyondScope }
    guard let entry = Identifier(hex: id.utf8).flatMap({ snapshot.tree.entries[$0] }),
      !entry.isFolder, snapshot.mayReachPhone(entry), grants.contains(entry.grant)
    else { throw CofferError(.notFound, "That is no longer there.") }
    return entry
  }

  /// The same, as what other requests know it by.
  func pathForPhone(to id: String) throws -> ItemPath {
    try catalog.read { ItemPath(try entry(id, forPhoneIn: $0).id.description) }
  }
}

extension Snapshot {
  /// It says nothing of any other item, such as a namesake or a Live Photo's half that is out of reach.
  func describeForPhone(_ entry: Entry) throws -> Item {
    var item = try Item(open(entry), at: tree.path(of: entry))
    item.media = stack(of: entry).keeping(where: mayReachPhone).media(of: entry)
    return item
  }
}
