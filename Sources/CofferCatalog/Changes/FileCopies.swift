import CofferCrypto
import CofferLedger
import CofferModel

/// The files that a change of protection needs encrypted anew. That takes too long for the catalog
/// to be held meanwhile, so a first attempt at the change lists them, and a second uses them.
package final class FileCopies {
  package struct Order: Hashable {
    package let stream: Identifier
    package let side: Side
  }

  package var wanted: [Order: (file: StoredFile, path: ItemPath)] = [:]
  /// Each copy, or why the file could not be read.
  package var made: [Order: Result<StoredFile, CofferError>] = [:]
  /// The streams that the same commit brings, which no record has had.
  var written: [Side: Set<Identifier>] = [:]
  /// The copies that the last attempt has put in the catalog.
  package internal(set) var used: [StoredFile] = []

  package init() {}
}
