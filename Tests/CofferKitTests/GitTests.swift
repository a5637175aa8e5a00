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
    try vault.perform(FindGitLogin(for: login(path, user)))?.password?.text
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

  @Test func aNewTokenReplacesTheOldAndARefusalTrashesOnlyThatOne() throws {
    for token in ["old", "new", "new"] { try vault.perform(SaveGitLogin(login("", "ann", token))) }
    #expect(try vault.history(of: "Git/example.org/ann", reveal: false).count == 2)
    try vault.perform(RejectGitLogin(login("", "ann", "old")))
    #expect(try password() == "new")
    try vault.perform(RejectGitLogin(login()))
    #expect(try password() == "site" && vault.trash().count == 1)
  }
}
