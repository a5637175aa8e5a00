import CofferAgent
import CofferCrypto
import CofferFront
import CofferHTTP
import CofferKit
import CofferLedger
import CofferServing
import CofferSystem

typealias Calls = [String: @Sendable (Call) throws -> JSON]

/// One thing that the page asks for, with its arguments.
struct Call: Arguments, Sendable {
  /// The most bytes in a call. An upload has no limit.
  static let sizeLimit = 32 << 20

  /// Every call that the app takes.
  static let calls = [
    albumCalls,
    backupCalls,
    browserCalls,
    copyCalls,
    diskCalls,
    draftCalls,
    folderCalls,
    healthCalls,
    hidingCalls,
    itemCalls,
    keyCalls,
    listCalls,
    mediaCalls,
    mirrorCalls,
    passwordCalls,
    phoneCalls,
    securityKeyCalls,
    settingCalls,
    takeoutCalls,
    trashCalls,
    unlockCalls,
    uploadCalls,
  ]
  .reduce(Calls()) { $0.merging($1) { first, _ in first } }

  let form: Form
  let session: Session
  let visit: [UInt8]
  /// The name of the lease under which it runs, if it is part of an upload.
  var lease: String?

  var store: Store { session.store }

  var flows: Flows { Flows(for: store) }

  var vault: AgentClient {
    get throws {
      let vault = try consenting(to: session.vault(for: visit))
      return try lease.map { try vault.proceed(HoldLease(named: $0)) } ?? vault
    }
  }

  /// With `anyway`, a vault that takes more than its room hides well.
  func consenting<Access: VaultAccess>(to vault: Access) throws -> Access {
    has("anyway") ? try vault.proceed(AcceptPoorHiding()) : vault
  }

  /// The vault for long work: its progress shows on the page, and it goes on if the tab is hidden.
  var watchedVault: AgentClient {
    get throws {
      var vault = try lease == nil ? vault.proceed(HoldLease()) : vault
      vault.monitor = session.watchedStore.monitor
      return vault
    }
  }

  /// A path on this computer.
  func diskPath(_ name: String) throws -> FilePath { try Self.diskPath(bytes(name)) }

  func diskPaths(_ name: String) throws -> [FilePath] { try form.all(name).map(Self.diskPath) }

  private static func diskPath(_ bytes: [UInt8]) throws -> FilePath {
    let path = FilePath(bytes: bytes)
    guard path.isAbsolute else {
      throw CofferError(.invalid, "Give the whole path, which starts with /, or press Browse.")
    }
    return path
  }

  func secret(_ name: String) throws -> SecretBytes { SecretBytes(copying: try bytes(name)) }

  func password(_ name: String = "password") throws -> Password { Password(try secret(name)) }

  /// A path or an id.
  func path(_ name: String = "id") throws -> ItemPath { ItemPath(parsing: try bytes(name)) }

  var ids: [ItemPath] { form.all("id").map(ItemPath.init(parsing:)) }

  /// `folder`, and below it each `title`, in which no character is special.
  var place: ItemPath {
    ItemPath(
      names: ItemPath(parsing: form["folder"] ?? []).names + form.all("title").map { Name($0) })
  }

  /// The same for where something is to go. A folder that is given by its id is taken where it is
  /// now, so that one which has moved, perhaps under a lock, is not made anew where it was.
  var destination: ItemPath {
    get throws {
      let folder = ItemPath(parsing: form["folder"] ?? [])
      guard folder.id != nil else { return place }
      let present = try vault.perform(GetItem(at: folder)).path
      return ItemPath(names: present.names + place.names.dropFirst())
    }
  }

  /// `fade` is in seconds from now.
  var keeping: Keeping {
    get throws {
      guard has("fade") else { return has("deviceOnly") ? .deviceOnly : .usual }
      return .fading(SystemClock().now.adding(seconds: Int64(try number("fade"))))
    }
  }

  /// Checks the password, the PIN or a finger, whichever the call offers.
  func ticket() throws -> Ticket {
    let store = session.watchedStore
    let keyedHeaders = try store.keyedHeaders()
    if has("pin") { return try store.ticket(at: keyedHeaders[0], pin: { try secret("pin") }) }
    guard has("fingerprint") else { return try store.ticket(for: password(), at: keyedHeaders) }
    return try store.ticket(at: keyedHeaders[0], touch: { session.news.add("\($0)") })
  }

  /// The vault, ready to show guarded fields if the call offers a proof.
  func provenVault() throws -> AgentClient {
    let vault = try vault
    if offersProof { try vault.prove(ticket()) }
    return vault
  }

  /// The vault opened anew with the call's password, for what an agent does not do.
  func vaultByPassword() throws -> Vault {
    let id = try vault.id
    let opened = try session.watchedStore.unlock(with: password())
    guard opened.id == id else { throw CofferError.wrongPassword }
    return opened
  }

  /// Runs what may end the agent. That ends this process too, which is no failure of the work.
  func ending<Result>(_ work: (Flows) throws -> Result) throws -> Result {
    var store = store
    store.monitor.isCancelled = { false }
    return try work(Flows(for: store))
  }
}

extension Call {
  /// A call with nothing to return.
  static func done(_ work: @escaping @Sendable (Call) throws -> Void)
    -> @Sendable (Call) throws -> JSON
  {
    { call in
      try work(call)
      return .null
    }
  }
}
