import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferLedger
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

/// What the vault's keys open of a locked folder, given every block since the move.
struct FolderSecrecyTests {
  let canaries = PrivateFolder.canaries + ["earlier-secret"]

  @Test(arguments: [true, false], ["protect", "move"])
  func noBlockSinceTheMoveGivesATitleOrContent(isFolded: Bool, how: String) throws {
    let fixture = try PrivateFolder()
    let (device, vault) = (fixture.device, fixture.vault)
    try vault.add("Private/local-title", "local-secret", keeping: .deviceOnly)
    let canaries = canaries + ["local-title", "local-secret"]
    if how == "move" {
      try vault.add("Safe/first", [])
      try vault.protect(folder: "Safe", with: PrivateFolder.password)
    }
    if isFolded { try vault.fold() }
    let early = try Onlooker(at: device.copy())
    #expect(try early.finds(canaries) == canaries)

    if how == "move" {
      try vault.opened.move(["Private"], to: "Safe/")
    } else {
      try vault.protect(folder: "Private", with: PrivateFolder.password)
    }
    let onlooker = try Onlooker(at: device)
    let (open, folder) = (try vault.opened, how == "move" ? "Safe/Private" : "Private")
    try open.edit(ItemPath("\(folder)/diary-title"), [.secret("later-secret")])
    try open.put(Array("later-bytes".utf8), at: ItemPath("\(folder)/later-title"))
    try open.restore(ItemPath("\(folder)/binned-title"))
    try open.put(Array("outside-bytes".utf8), at: "outside-title")
    try open.remove(["outside-title"], purging: true)
    try open.fold()
    try open.compact()
    try vault.changePassword(
      ofFolder: how == "move" ? "Safe" : "Private", from: PrivateFolder.password,
      to: Password("new"))

    // What is outside is found even though it was purged, so the blocks were kept and read.
    let outside = ["plain-secret", "outside-title", "outside-bytes"]
    let later = ["later-secret", "later-title", "later-bytes"]
    #expect(try onlooker.finds(canaries + later + outside) == outside)
  }

  @Test func aFileKeyFromBeforeTheMoveOpensNothingWrittenSince() throws {
    let vault = try PrivateFolder().vault
    func file(in vault: Vault) throws -> StoredFile {
      let record = try vault.record(at: "Private/deep-folder/photo-title")
      return try OpenRecord(record, keyring: vault.storage.keyring).file(attachment: nil, at: .top)
    }
    let old = try file(in: vault)
    try vault.protect(folder: "Private", with: PrivateFolder.password)
    let new = try file(in: vault.opened)
    #expect(throws: Unauthentic.self) {
      try vault.catalog.reader().read(new.stream, under: old.key) { _ in }
    }
    try vault.compact()
    #expect(throws: BlockDamage.self) {
      try vault.catalog.reader().read(old.stream, under: old.key) { _ in }
    }
  }
}
