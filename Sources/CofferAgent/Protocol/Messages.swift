import CofferKit
import CofferSystem

/// What a client asks for. A request is the protocol's version, one of these, and its arguments.
enum Operation: UInt8, CaseIterable {
  /// These two mean the same in every version, so that any Coffer can end any agent.
  case status = 0
  case lock = 1

  case items, search, value, details, history
  case checkVacancy, add, edit, move, restoreRevision
  case checkPurge, remove, trash, restore, emptyTrash, isTrashWithheld
  case putFiles, putStream, read, extract
  case timeline, thumbnails, preview, readPreview, dropPreviews, catchUpMedia
  case verify, repair, compact, secretKey
  case gitLogin, approve, reject
  case remotes, removeRemote, setAutomatic, sync, follow, conflicts, resolve, backUpForDevice
  case protect, unprotect, unlockFolder, lockFolder, changeFolderPassword, openFolders
  case prove, holdCode, checkFolder, makeFolder
  case oneTimeCode, codeURI, audit
  case itemsOfTypes
  case importItems
  case browserRequests, approveBrowser, denyBrowser

  static let version: UInt8 = 2
  /// The most bytes in a request: room for several fields of the largest size.
  static let requestLimit = 8 * Change.valueLimit

  /// Whether it stops when the agent locks. These can take hours, and can be taken up again.
  var yieldsToLock: Bool { [.preview, .readPreview, .catchUpMedia].contains(self) }
}

/// The first byte of each message from the agent. A request ends with a reply or a failure.
///
/// A client cancels a request by closing its sending half.
enum Answer: UInt8 {
  case reply = 0
  case failure = 1
  case progress, notice
  /// Bytes of the file that is being read.
  case data
  /// Asks for so many bytes of the stream that is being stored. Fewer in return end the stream.
  case wantData
}

/// What an agent says of itself.
package struct AgentStatus: Equatable, Sendable {
  package let process: Int
  package let vault: String
  package let idleSeconds: Int
  /// How long it stays unlocked if it is not used.
  package let secondsLeft: Int
  /// Whether it can tell when the screen locks or the machine is suspended.
  package let watchesSession: Bool
}

extension AgentStatus: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      process: try reader.value(), vault: try reader.value(), idleSeconds: try reader.value(),
      secondsLeft: try reader.value(), watchesSession: try reader.value())
  }

  package func write(to writer: inout ByteWriter) {
    writer.values(process, vault, idleSeconds, secondsLeft, watchesSession)
  }
}

extension CofferError {
  static let inputStalled = CofferError(
    .locked,
    "The vault locked while the input had paused, and nothing was stored. Unlock it for longer, or use --password-file."
  )

  /// The answer to a request for a guarded field. After ``AgentClient/prove(_:)`` it can be repeated.
  package static let proofNeeded = CofferError(
    .locked,
    "Revealing a wallet takes the password, the PIN or a finger even when the vault is unlocked. "
      + "Run this at a terminal, or give --password-file, --pin-file or --fingerprint.")

  package static let notACardCode = CofferError(
    .invalid,
    "Only a card's security code can be kept until the lock: 'coffer edit CARD code --until-lock'.")

  static let otherVersion = CofferError(
    .failed, "The agent is another version of Coffer. Run 'coffer unlock' to replace it.")

  static let agentLocked = CofferError(
    .locked,
    "The vault has been locked, and nothing was changed. Run 'coffer unlock', then try again.")
}
