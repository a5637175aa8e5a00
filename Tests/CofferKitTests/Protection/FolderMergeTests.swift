import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

/// Locked folders in two copies of a store, one of which is then laid over the other.
struct FolderMergeTests {
  let password = PrivateFolder.password

  private func merge(
    _ base: PrivateFolder, _ first: (Vault) throws -> Void, _ second: (Vault) throws -> Void
  )
    throws -> TestDevice
  {
    let (left, right) = (base.device.copy(), base.device.copy())
    right.clock.advance(seconds: 10)
    try first(left.open())
    try second(right.open())
    try right.overlay(left)
    return right
  }

  @Test func editsInsideItMergeFieldByField() throws {
    let vault = try merge(
      .protected(), { try $0.opened.edit("Private/diary-title", [.username("left")]) },
      { try $0.opened.edit("Private/diary-title", [.secret("right")]) }
    ).open().opened
    #expect(try vault.item(at: "Private/diary-title").username == "left")
    #expect(try vault.text(in: "Private/diary-title") == "right")
  }

  @Test func whatWasAddedMeanwhileIsHiddenAndSealedWhenTheFolderIsOpened() throws {
    let device = try merge(
      PrivateFolder(),
      {
        try $0.protect(folder: "Private", with: password)
        try $0.add("Twin/a", [])
        try $0.protect(folder: "Twin", with: password)
      },
      {
        try $0.add("Private/stray-one", [])
        try $0.add("Twin/stray-two", [])
      })
    let vault = try device.open()
    #expect(try vault.paths() == ["Private", "Twin", "plain"])
    let strays = ["stray-one", "stray-two"]
    #expect(try Onlooker(at: device).finds(strays) == strays)
    #expect(try vault.opened.search("stray").count == 2)
    #expect(try Onlooker(at: device).finds(strays).isEmpty)
    #expect(try device.open().opened.search("stray").count == 2)
  }

  @Test func anItemAddedWhileItWasUnprotectedElsewhereIsNotLost() throws {
    let device = try merge(
      .protected(), { try $0.unprotect(folder: "Private", with: password) },
      { try $0.opened.add("Private/deep-folder/late", [.secret("kept")]) })
    #expect(try device.noticesOnUnlocking().contains(Remedy.unprotectFolder.description))
    let vault = try device.open()
    #expect(try vault.text(in: "Private/diary-title") == "diary-secret")
    try vault.unprotect(folder: "Private", with: password)
    #expect(try vault.text(in: "Private/deep-folder/late") == "kept")
    #expect(try device.noticesOnUnlocking() == "")
  }

  /// A vault in which each of two devices has added to a folder, and given it a password.
  private func protectedTwice(_ folder: ItemPath) throws -> Vault {
    func protect(_ side: String) -> (Vault) throws -> Void {
      {
        try $0.add(folder.appending(title: side), [.secret(side)])
        try $0.protect(folder: folder, with: Password(side))
      }
    }
    let vault = try merge(PrivateFolder(), protect("left"), protect("right")).open()
    #expect(failure { try vault.protect(folder: folder, with: Password("right")) } != nil)
    return vault
  }

  @Test func protectingInTwoPlacesLosesNeitherKey() throws {
    let vault = try protectedTwice("Private")
    let halfway = failure { try vault.unprotect(folder: "Private", with: Password("right")) }
    #expect(halfway?.description.contains("on another device too") == true)
    try vault.unprotect(folder: "Private", with: Password("left"))
    for side in ["left", "right"] { #expect(try vault.text(in: "Private/\(side)") == side) }
  }

  @Test func twoLockedFoldersOfOneNameStayTwo() throws {
    let vault = try protectedTwice("New")
    func paths(in vault: Vault) throws -> [String] {
      try vault.paths().filter { $0.hasPrefix("New") }
    }
    #expect(try paths(in: vault) == ["New", "New"])
    for side in ["left", "right"] {
      let opened = try vault.proceed(OpenFolders(with: Password(side)))
      #expect(try paths(in: opened).sorted() == ["New", "New", "New/\(side)"])
    }
    let said = try vault.notices { try $0.unprotect(folder: "New", with: Password("right")) }
    #expect(said.contains("is now 'New (2)'"))
    try vault.unprotect(folder: "New", with: Password("left"))
    #expect(try vault.text(in: "New/left") == "left" && vault.text(in: "New (2)/right") == "right")
  }

  @Test func eitherOfTwoNewPasswordsOpensItUntilTheNextChange() throws {
    let vault = try merge(
      .protected(),
      { try $0.changePassword(ofFolder: "Private", from: password, to: Password("left")) },
      { try $0.changePassword(ofFolder: "Private", from: password, to: Password("right")) }
    ).open()
    try vault.unlock(folder: "Private", with: Password("right"))
    try vault.changePassword(ofFolder: "Private", from: Password("left"), to: password)
    #expect(try vault.catalog.read { try $0.wraps(at: "Private", for: .opening).count } == 1)
  }
}
