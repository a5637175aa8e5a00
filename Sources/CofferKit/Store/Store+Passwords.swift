import CofferDevice
import CofferLedger

/// Trying passwords. Whether one finds a slot is all that a guesser wants to know, so every try
/// waits its turn with the wrong passwords.
extension Store {
  /// Checks a password, after any delay that wrong ones have earned.
  package func ticket(for password: Password, at keyedHeaders: [KeyedHeader]) throws -> Ticket {
    try translatingErrors {
      let (present, former) = try sort(keyedHeaders)
      var tickets = try derive(password, at: present)
      let current = tickets[0]
      // Only a vault that has not moved on pays for the former words, and a wrong password.
      if try !former.isEmpty && !tickets.contains(where: opensVault) {
        tickets = try derive(password, at: former) + tickets
      }
      guard var ticket = try find(among: tickets, ifFound: .right, otherwise: .wrong) else {
        throw try hasSuccessor(present + former)
          ? CofferError.wrongPassword.adding(
            "If it is right, the words are the former ones: the store has been given new ones.",
            remedy: .restoreSecretKey)
          : CofferError.wrongPassword
      }
      if former.contains(where: { $0.header == ticket.keyed.header }) {
        ticket = try moveOn(ticket, to: current)
      }
      renewQuickUnlock(at: ticket.keyed)
      return ticket
    }
  }

  /// The ticket of a password that is being chosen. If it turns out to open a vault, that counts as
  /// a wrong password, or choosing would be a way to guess for free.
  func choose(_ password: Password, at keyedHeaders: [KeyedHeader]) throws -> Ticket {
    let (present, former) = try sort(keyedHeaders)
    let tickets = try derive(password, at: present + former)
    return try find(among: tickets, ifFound: .wrong, otherwise: .neutral) ?? tickets[0]
  }

  /// Some headers and all that their Secret Keys have replaced, apart.
  func sort(_ keyedHeaders: [KeyedHeader]) throws -> (present: [KeyedHeader], former: [KeyedHeader])
  {
    var former: [KeyedHeader] = []
    for keyed in try keyedHeaders.flatMap(formerHeaders)
    where !former.contains(where: { $0.header == keyed.header }) {
      former.append(keyed)
    }
    return (keyedHeaders.filter { keyed in !former.contains { $0.header == keyed.header } }, former)
  }

  /// Lets `verdict` say whether a password is right, after any delay that wrong ones have earned.
  func throttled(
    at keyed: KeyedHeader, _ monitor: Monitor, _ verdict: () throws -> Throttle.Verdict
  ) throws {
    try Throttle(
      store: keyed.header.id, stateFolder: environment.stateFolder, files: files,
      clock: environment.clock
    )
    .judge(
      until: monitor.cancellation,
      waiting: {
        monitor.tell(
          "There have been too many wrong passwords. Waiting \($0) s before this one is tried.")
      },
      verdict)
  }

  func keys(of ticket: Ticket) -> SlotKeys { SlotKeys(ticket, cipher: environment.cipher) }

  private func opensVault(_ ticket: Ticket) throws -> Bool {
    var quiet = self
    quiet.monitor.tell = { _ in }
    return try quiet.open(ticket.keyed, with: keys(of: ticket)) != nil
  }

  /// One for each header, so that the time taken does not depend on which one opens.
  private func derive(_ password: Password, at keyedHeaders: [KeyedHeader]) throws -> [Ticket] {
    guard password.bytes.count <= Password.limit, !keyedHeaders.isEmpty else {
      throw CofferError.wrongPassword
    }
    return try keyedHeaders.map { try $0.ticket(for: password.bytes) }
  }

  /// The first ticket that finds a slot. All are tried.
  private func find(
    among tickets: [Ticket], ifFound: Throttle.Verdict, otherwise: Throttle.Verdict
  ) throws -> Ticket? {
    let keyed = tickets[0].keyed
    let heap = heap(keyed.header.geometry)
    heap.resetTimes()
    var found: [Ticket] = []
    try throttled(at: keyed, monitor) {
      found = try tickets.filter { try !keys(of: $0).find(in: heap).isEmpty }
      return found.isEmpty ? otherwise : ifFound
    }
    // A refusal ends this use of the store. Otherwise the vault that is opened next does.
    if (found.isEmpty ? otherwise : ifFound) == .wrong { StoreUse(of: self, at: keyed).end() }
    return found.first
  }
}
