import CofferKitTestSupport
import CofferSystem
import Testing

@testable import CofferKit

struct GitTests {
  let vault: Vault

  init() throws {
    vault = try TestDevice().create()
    try vault.add("Site", [.secret("site"), .username("ann"), .addURL("example.org/sign-in")])
  }

  func login(_ path: String = "", _ user: String? = "ann", _ password: String? = nil) -> GitLogin {
    GitLogin(
      url: "https://example.org" + path, username: user, password: password.map { Array($0.utf8) })
  }

  func password(_ path: String = "", _ user: String? = nil) throws -> String? {
    try vault.perform(FindGitLogin(for: login(path, user))).login?.password?.text
  }

  @Test func onlyALiveLoginWithThatURLAndUserFits() throws {
    #expect(try password("/repo") == "site" && password("", "bo") == nil)
    try vault.add("example.org", [.secret("by its title")])
    try vault.add("Note", type: .note, [.secret("a note"), .addURL("example.org")])
    try vault.remove(["Site"])
    #expect(try password() == nil)
  }

  @Test func aTokenServesItsOwnRepositoryAlone() throws {
    try vault.perform(SaveGitLogin(login("/team/one", "ann", "first")))
    try vault.perform(SaveGitLogin(login("/team/two", "ann", "second")))
    #expect(try password("/team/one") == "first" && password("/team/two") == "second")
    #expect(try password("/team/one-more") == "site")
  }

  @Test func aRefusalHoldsForItsOwnPlaceAndPassword() throws {
    try vault.edit("Site", [.addURL("other.example")])
    let before = try vault.item(at: "Site")
    try vault.perform(RejectGitLogin(login("/one", "ann", "another")))
    #expect(try password("/one") == "site")
    try vault.perform(RejectGitLogin(login("/one", "ann", "site")))
    #expect(try password("/one") == nil && password("/two") == "site")
    let elsewhere = GitLogin(url: "https://other.example/one", username: nil, password: nil)
    #expect(try vault.perform(FindGitLogin(for: elsewhere)).login != nil)
    #expect(try vault.item(at: "Site") == before)
    try vault.edit("Site", [.secret("new")])
    #expect(try password("/one") == "new")
  }

  @Test func loginsWithoutAUserNameAreNotTakenForOneAccount() throws {
    for name in ["A", "B"] {
      try vault.add(ItemPath(name), [.secret(name), .addURL("two.example")])
    }
    let request = GitLogin(url: "https://two.example", username: nil, password: nil)
    let offer = try vault.perform(FindGitLogin(for: request))
    #expect(offer.login == nil && offer.accounts.count == 2)
    for item in offer.accounts {
      let chosen = try vault.perform(FindGitLogin(for: request, choice: item.id))
      #expect(chosen.login?.password?.text == "\(item.path)")
    }
  }

  @Test func aNewTokenReplacesTheOldAndARefusalTrashesOnlyThatOne() throws {
    for token in ["old", "new", "new"] { try vault.perform(SaveGitLogin(login("", "ann", token))) }
    #expect(try vault.history(of: "Git/example.org/ann", reveal: false).count == 2)
    try vault.perform(RejectGitLogin(login("", "ann", "old")))
    #expect(try password() == "new")
    try vault.perform(RejectGitLogin(login()))
    #expect(try password() == "site" && vault.trash().count == 1)
  }
}
