import CofferAgent
import CofferExchange
import CofferFront
import CofferKit
import CofferSync
import CofferSystem

extension Call {
  /// Remotes and conflicts.
  static let copyCalls: Calls = [
    "remotes": { .array(try $0.vault.perform(ListRemotes()).map(\.json)) },
    "addRemote": done {
      try $0.vaultByPassword().perform(
        AddRemote($0.target, password: $0.password(), automatic: $0.has("automatic")))
    },
    "removeRemote": done { try $0.vault.perform(RemoveRemote($0.target.name)) },
    "automatic": done {
      try $0.vault.perform(SetAutomaticSync($0.has("automatic"), for: $0.target.name))
    },
    "sync": { JSON(try $0.watchedVault.perform(Sync())) },
    "follow": {
      JSON(try FollowPassword($0.password()).resume(SyncOptions(), in: $0.watchedVault).reports)
    },
    "conflicts": {
      .array(try $0.vault.perform(ListConflicts(reveal: $0.has("reveal"))).map(\.json))
    },
    "resolve": done {
      _ = try $0.vault.perform(
        ResolveConflict($0.path(), field: $0.text("field"), choice: $0.number("choice")))
    },
  ]
}

extension Call {
  var target: Target {
    get throws {
      let typed = try bytes("target")
      let isRclone = typed.starts(with: Target.rclonePrefix.utf8)
      return try Target(isRclone ? typed : diskPath("target").bytes)
    }
  }
}

extension JSON {
  fileprivate init(_ reports: [SyncReport]) { self = .array(reports.map { $0.json(\.forApp) }) }
}
