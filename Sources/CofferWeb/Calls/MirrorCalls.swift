import CofferAgent
import CofferExchange
import CofferFront
import CofferKit
import CofferSync
import CofferSystem
import Synchronization

extension Call {
  /// KeePass files that are kept in step, for a phone or another person.
  static let mirrorCalls: Calls = [
    "mirrors": { .array(try $0.vault.perform(ListMirrors()).map { $0.json(\.forApp) }) },
    "lookForMirror": { call in
      let (target, vault) = (try call.target, try call.vaultByPassword())
      return [
        "isThere": .bool(try vault.perform(HasMirrorFile(at: target))),
        "warning": vault.mirrorWarning.map { .string($0.forApp) } ?? .null,
      ]
    },
    "addMirror": { call in
      let request = try AddMirror(
        call.target, of: call.destination, key: call.mirrorKey, evenIfShared: call.has("whole"))
      let (added, notices) = try call.performByPassword(request)
      return [
        "mirror": added.status.json(\.forApp), "report": call.told(added.report),
        "password": added.generated?.json ?? .null, "notices": notices,
      ]
    },
    "mirrorPassword": {
      try $0.vaultByPassword().perform(GetMirrorPassword(of: $0.target.name)).json
    },
    "setMirrorPassword": { call in
      let request = try SetMirrorPassword(
        of: call.target.name, to: call.mirrorKey, onlyFollowing: call.has("onlyFollow"))
      let (set, notices) = try call.performByPassword(request)
      return [
        "followed": .bool(set.isFollowed), "report": call.told(set.report),
        "password": set.generated?.json ?? .null, "notices": notices,
      ]
    },
    "seenInMirror": { call in
      let seen = try call.vault.perform(ListSeen(in: call.target.name))
      return [
        "ids": JSON(strings: seen.items.map(\.id)),
        "more": .int(seen.locked + seen.purged + seen.untaken),
      ]
    },
    "stopWaiting": { call in
      let request = try StopWaiting(at: call.target.name, puttingBack: call.has("putBack"))
      let (report, notices) = try call.listening(to: call.vault) { try $0.perform(request) }
      return ["report": call.told(report), "notices": notices]
    },
    "removeMirror": {
      ["keptElsewhere": .bool(try $0.vault.perform(RemoveMirror($0.target.name)).isKeptElsewhere)]
    },
  ]

  /// A report as a reply. Its notices go with the news.
  func told(_ report: MirrorReport) -> JSON {
    report.notices.forEach(session.news.add)
    return report.json(\.forApp)
  }

  private func performByPassword<Asked: VaultRequest>(_ request: Asked) throws -> (
    Asked.Reply, JSON
  ) {
    try listening(to: consenting(to: vaultByPassword())) { try $0.perform(request) }
  }

  /// Also gives what the vault has said meanwhile, which the news would show only in passing.
  private func listening<Access: Monitored, Reply>(
    to vault: Access, _ work: (Access) throws -> Reply
  ) throws -> (Reply, JSON) {
    let said = Mutex<[String]>([])
    var vault = vault
    vault.monitor.tell = { notice in said.withLock { $0.append(notice.forApp) } }
    let reply = try work(vault)
    return (reply, JSON(strings: said.withLock { $0 }))
  }

  private var mirrorKey: MirrorKey {
    get throws {
      var key = MirrorKey()
      if has("filePassword") { key.password = try password("filePassword") }
      if has("keyFile") {
        key.keyFile = try ImportFile.key(at: diskPath("keyFile"), until: store.monitor.cancellation)
      }
      return key
    }
  }
}

extension Password {
  fileprivate var json: JSON { .string(bytes.withCopy { $0[...].text }) }
}
