import CofferKit
import CofferSync
import CofferSystem

/// What a front can ask of a vault, whether it has opened the vault itself or an agent holds it.
/// `Vault` documents each call.
///
/// What needs the password, such as an export or a change of keys, is not here.
package protocol VaultAccess: Monitored, SyncAccess {
  /// Tells one vault from another.
  var id: String { get }

  func items(in folder: ItemPath, recursively: Bool) throws -> [Item]
  func items(ofTypes types: [ItemType]) throws -> [Item]
  func search(_ query: String) throws -> [Item]
  func value(of field: String?, in path: ItemPath) throws -> [UInt8]
  func details(of path: ItemPath, reveal: Bool) throws -> Revision
  func history(of path: ItemPath, reveal: Bool) throws -> [Revision]
  func code(of path: ItemPath, at seconds: Int?, counter: Int?) throws -> IssuedCode
  func codeURI(of path: ItemPath) throws -> String
  func audit(withHashes: Bool) throws -> Audit

  func checkVacancy(of path: ItemPath, replacing: Bool) throws
  func add(_ path: ItemPath, type: ItemType, _ changes: [Change], keeping: Keeping, replacing: Bool)
    throws -> Item
  func edit(_ path: ItemPath, _ changes: [Change], keeping: Keeping?) throws -> Item
  func move(_ paths: [ItemPath], to destination: ItemPath, replacing: Bool) throws -> [Item]
  func restore(revision number: Int, of path: ItemPath) throws -> Item

  func checkPurge(of paths: [ItemPath], recursively: Bool) throws
  func remove(_ paths: [ItemPath], recursively: Bool, purging: Bool) throws -> Int
  func trash(recursively: Bool) throws -> [Item]
  func restore(_ path: ItemPath, to destination: ItemPath?) throws -> Item
  func emptyTrash() throws -> Int
  func isTrashWithheld() throws -> Bool

  func put(
    _ sources: [(FilePath, title: Name?)], in folder: ItemPath, keeping: Keeping, moving: Bool,
    replacing: Bool
  ) throws -> Outcome
  func put(
    at path: ItemPath, keeping: Keeping, date: Timestamp?, replacing: Bool,
    from source: (inout [UInt8], Range<Int>) throws -> Int
  ) throws -> Outcome
  func read(
    _ path: ItemPath, attachmentNamed name: Name?, range: Range<Int>?,
    to sink: (ArraySlice<UInt8>) throws -> Void) throws
  func extract(_ path: ItemPath, intoFolder folder: FilePath, replacing: Bool) throws -> Outcome

  func importItems(_ items: [IncomingItem], dryRun: Bool) throws -> [Arrival]

  func timeline(in folder: ItemPath, favoritesOnly: Bool, range: Range<Int>) throws -> Timeline
  func thumbnails(of ids: [String]) throws -> [[UInt8]?]
  func preview(of path: ItemPath) throws -> Preview
  func readPreview(
    of path: ItemPath, range: Range<Int>?, to sink: (ArraySlice<UInt8>) throws -> Void) throws
  func dropPreviews() throws
  func catchUpMedia(again: Bool) throws -> Outcome

  func makeFolder(_ path: ItemPath) throws
  func checkFolder(_ path: ItemPath, for work: FolderWork) throws -> Bool
  func protect(folder path: ItemPath, with password: Password, creating: Bool) throws
  func unprotect(folder path: ItemPath, with password: Password) throws
  func unlock(folder path: ItemPath, with password: Password) throws
  func lock(folder path: ItemPath?) throws
  func changePassword(ofFolder path: ItemPath, from old: Password, to new: Password) throws
  func opening(foldersWith password: Password) throws -> Self

  func verify() throws -> Verification
  func compact() throws -> Int
  func storeSecretKey() throws -> SecretKey

  func gitLogin(for request: GitLogin) throws -> GitLogin?
  func approve(_ login: GitLogin) throws
  func reject(_ login: GitLogin) throws
}

extension Vault: VaultAccess {
  package func storeSecretKey() -> SecretKey { secretKey }
}
