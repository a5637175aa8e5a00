import CofferKit
import CofferSystem

extension AgentClient: SyncAccess {
  package func remotes() throws -> [RemoteStatus] { try call(.remotes) }

  package func removeRemote(_ target: Name) throws { _ = try call(.removeRemote, target) as Bool }

  package func setAutomatic(_ isOn: Bool, for target: Name) throws {
    _ = try call(.setAutomatic, isOn, target) as Bool
  }

  package func sync(_ options: SyncOptions) throws -> [SyncReport] { try call(.sync, options) }

  /// The agent goes on with any new key, for all its clients.
  package func follow(_ password: Password) throws -> AgentClient {
    _ = try call(.follow, password) as Bool
    return self
  }

  package func conflicts(reveal: Bool) throws -> [Conflict] { try call(.conflicts, reveal) }

  package func resolve(_ path: ItemPath, field: String?, choice: Int) throws -> Int {
    try call(.resolve, path, field, choice)
  }

  package func backUpForDevice(to sink: (ArraySlice<UInt8>) throws -> Void) throws -> Bool {
    try connection.call(.backUpForDevice, monitor, sink: sink)
  }

  package func repair(acceptingLoss: Bool, from path: FilePath?, password: Password?) throws -> (
    before: Verification, after: Verification
  ) {
    let both: [Verification] = try call(.repair, acceptingLoss, path.map(Self.forAgent), password)
    guard both.count == 2 else { throw Malformed() }
    return (both[0], both[1])
  }
}
