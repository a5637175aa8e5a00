import CofferAgent
import CofferCredentials
import CofferExchange
import CofferKit
import CofferSystem

/// The extension's sealed requests, each put to the agent in the agent's own terms.
enum Action: String, CaseIterable {
  case hash = "get-databasehash"
  case pair = "associate"
  case identify = "test-associate"
  case logins = "get-logins"
  case save = "set-login"
  case code = "get-totp"
  case generate = "generate-password"
  case folders = "get-database-groups"
  case newFolder = "create-new-group"
  case lock = "lock-database"
  case register = "passkeys-register"
  case signIn = "passkeys-get"

  enum Reply {
    case now(JSON.Members)
    /// It gives nil until the person has answered.
    case later(() throws -> JSON.Members?)
  }

  func perform(_ body: JSON, by agent: BrowserClient, for link: Link) throws -> Reply {
    if let keys = body["keys"].array { try agent.identify(by: keys.map(BrowserCredential.init)) }
    switch self {
    case .hash: return .now([])
    case .pair: return try pair(body, by: agent, for: link)
    case .identify: return .now([("id", .string(try agent.identify(by: [.init(body)])))])
    case .logins:
      let entries = try agent.logins(forPage: body.page).map(\.entry)
      guard !entries.isEmpty else { throw Refusal.noLogins }
      return .now([("count", .int(entries.count)), ("entries", .array(entries))])
    case .save:
      try save(body, by: agent)
      return .now([("error", "success")])
    case .code: return .now([("totp", .string(try agent.code(of: body["uuid"].text ?? "") ?? ""))])
    case .generate: return .now([("password", .string(try agent.generatePassword()))])
    case .folders:
      try agent.requirePairing()
      let top = Self.group("Coffer", at: "", children: [Self.group(SiteLogins.folder)])
      return .now([("groups", ["groups": [top]])])
    case .newFolder:
      try agent.requirePairing()
      guard let name = body["groupName"].text, !name.isEmpty else { throw Refusal.noGroup }
      return .now(Self.group(name).members)
    case .lock:
      // The agent may be gone before it has answered.
      do { try agent.lock() } catch BrowserRefusal.locked {}
      return .now([])
    case .register: return try Self.register(body, by: agent)
    case .signIn: return try Self.signIn(body, by: agent)
    }
  }

  private func pair(_ body: JSON, by agent: BrowserClient, for link: Link) throws -> Reply {
    guard body["key"].base64Bytes == link.channel?.peer, let key = body["idKey"].base64Bytes else {
      throw Refusal.unpaired
    }
    let pending = try agent.pair(browser: link.browser, key: key)
    return .later {
      try agent.outcome(of: pending).map { id in
        [("id", .string(try agent.identify(by: [BrowserCredential(id: id, key: key)])))]
      }
    }
  }

  private func save(_ body: JSON, by agent: BrowserClient) throws {
    let login = TypedLogin(
      url: try body.page, username: body["login"].text ?? "", password: body["password"].text ?? "")
    if let id = body["uuid"].text, !id.isEmpty { return try agent.update(id, to: login) }
    let path = body["groupUuid"].text.flatMap { [UInt8](hex: $0.utf8) } ?? []
    try agent.save(
      login, in: path.first == .slash ? ItemPath(parsing: Array(path.dropFirst())) : nil)
  }

  /// A browser is told of no folder that the vault has. The id of one that it names is that
  /// folder's path, and the folder is made when a login goes into it.
  private static func group(_ name: String, at path: String? = nil, children: [JSON] = []) -> JSON {
    let id = Array("/\(path ?? name)".utf8).hex
    return ["name": .string(name), "uuid": .string(id), "children": .array(children)]
  }
}

extension BrowserCredential {
  fileprivate init(_ json: JSON) {
    self.init(id: json["id"].text ?? "", key: json["key"].base64Bytes ?? [])
  }
}

extension SiteLogin {
  fileprivate var entry: JSON {
    [
      "uuid": .string(id), "name": .string(path.names.last?.text ?? ""),
      "group": .string(path.parent.names.last?.text ?? ""), "login": .string(username),
      "password": .string(password), "totp": .string(code ?? ""), "stringFields": [],
    ]
  }
}

extension JSON {
  fileprivate var page: String {
    get throws {
      guard let url = self["url"].text, !url.isEmpty else { throw Refusal.noURL }
      return url
    }
  }
}
