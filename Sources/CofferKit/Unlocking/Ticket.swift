import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferDevice
import CofferLedger
import CofferSystem

extension Ticket {
  /// Writes the ticket to a pipe, and after it what `more` adds.
  package func handOver(to pipe: Descriptor, more: (inout ByteWriter) -> Void) throws {
    try master.handOver(to: pipe)
    try door.secret.handOver(to: pipe)
    let rest = ByteWriter.encode {
      $0.values(door.header, door.isRemembered, purpose.name)
      more(&$0)
    }
    try pipe.write(rest[...])
  }

  /// Reads a pipe to its end. Returns the ticket, and what came after it.
  package static func take(from pipe: Descriptor) throws -> (Ticket, ArraySlice<UInt8>) {
    let (master, secret) = (
      try Key<Role.Master>(handedOverBy: pipe), try StoreSecret(handedOverBy: pipe)
    )
    var reader = ByteReader(try pipe.readAll(limit: 64 << 10)?[...] ?? [])
    let door = Door(header: try reader.value(), secret: secret, isRemembered: try reader.value())
    return (
      Ticket(door: door, purpose: Slot.Purpose(name: try reader.value()), master: master),
      reader.rest
    )
  }
}

extension Store {
  /// Checks a password, after any delay that wrong ones have earned.
  package func ticket(for password: Password, at doors: [Door]) throws -> Ticket {
    try translatingErrors {
      guard let ticket = try judge(password, at: doors, isGuess: true).fitting else {
        throw CofferError.wrongPassword
      }
      renewQuickUnlock(at: ticket.door)
      return ticket
    }
  }

  package func open(_ ticket: Ticket) throws -> Vault {
    try translatingErrors {
      guard let vault = try Vault(opening: self, at: ticket.door, with: keys(of: ticket)) else {
        throw ticket.purpose.refusal
      }
      try finishCreating(ticket.door.header)
      return vault
    }
  }

  /// Derives a password's ticket for each door, and learns whether one of them finds a slot. That
  /// is all that a guesser wants to know, so it waits its turn with the wrong passwords.
  ///
  /// - Parameter isGuess: Whether it is meant to open a vault, and so counts if it does not. A
  ///   password that is being chosen counts if it does.
  func judge(_ password: Password, at doors: [Door], isGuess: Bool) throws -> (
    first: Ticket, fitting: Ticket?
  ) {
    guard password.bytes.count <= Password.limit, let door = doors.first else {
      throw CofferError.wrongPassword
    }
    // Every door is tried, so that the time taken does not depend on which one opens.
    let tickets = try doors.map { try $0.ticket(for: password) }
    let heap = heap(door.header.geometry)
    heap.resetTimes()
    var fitting: Ticket?
    try throttled(at: door, monitor) {
      fitting = try tickets.filter { try !keys(of: $0).find(in: heap).isEmpty }.first
      return isGuess ? fitting != nil : fitting == nil ? nil : false
    }
    return (tickets[0], fitting)
  }

  /// Lets `verdict` say whether a password is right, after any delay that wrong ones have earned.
  func throttled(at door: Door, _ monitor: Monitor, _ verdict: () throws -> Bool?) throws {
    try Throttle(
      store: door.header.id, stateFolder: environment.stateFolder, files: files,
      clock: environment.clock
    )
    .judge(
      until: monitor.cancellation,
      waiting: {
        monitor.notice(
          "There have been too many wrong passwords. Waiting \($0) s before this one is tried.")
      },
      verdict)
  }

  func keys(of ticket: Ticket) -> SlotKeys {
    SlotKeys(ticket.master, purpose: ticket.purpose, cipher: environment.cipher)
  }
}

extension Slot.Purpose {
  /// What to say when its key finds no slot in force.
  var refusal: CofferError {
    switch self {
    case .password: .wrongPassword
    case .recovery:
      CofferError(
        .wrongPassword,
        "That recovery phrase opens no vault here: it is another store's, or has been revoked. Check the words and --store."
      )
    default:
      CofferError(
        .locked,
        "That way to unlock has ended, as it does when the password changes. Unlock with the password, then run 'coffer \(name)'."
      )
    }
  }
}
