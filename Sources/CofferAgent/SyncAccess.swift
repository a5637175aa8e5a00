import CofferKit
import CofferSync
import CofferSystem

/// The part of ``VaultAccess`` that has to do with remotes and archives.
///
/// Adding a remote and making a portable archive need the password, and are not here.
package protocol SyncAccess {
  func remotes() throws -> [RemoteStatus]
  func removeRemote(_ target: Name) throws
  func setAutomatic(_ isOn: Bool, for target: Name) throws
  func sync(_ options: SyncOptions) throws -> [SyncReport]
  func follow(_ password: Password) throws -> Self

  func conflicts(reveal: Bool) throws -> [Conflict]
  func resolve(_ path: ItemPath, field: String?, choice: Int) throws -> Int

  func backUpForDevice(to sink: (ArraySlice<UInt8>) throws -> Void) throws -> Bool
  func repair(acceptingLoss: Bool, from path: FilePath?, password: Password?) throws -> (
    before: Verification, after: Verification
  )
}
