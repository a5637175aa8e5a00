import CofferKit
import CofferLedger
import CofferSystem
import Synchronization

/// The browsers' requests, from when they are made until their hosts have learnt the answer.
final class Approvals: Sendable {
  /// What the person has said with a yes.
  struct Consent: Sendable {
    /// An index into the request's accounts.
    let account: Int
    let keeping: Keeping
    /// Whether they have just given the password, the PIN or a finger.
    let isVerified: Bool
  }

  /// Does what was asked for, and returns the host's answer, encoded.
  typealias Work = @Sendable (Vault, Consent) throws -> [UInt8]

  private enum Stage {
    case waiting(Work)
    case running
    case done([UInt8])
    case refused
  }

  private struct Slot {
    let request: BrowserRequest
    let deadline: Duration
    var stage: Stage
  }

  private let clock: any TimeSource
  private let slots = Mutex<[Slot]>([])

  init(clock: any TimeSource) { self.clock = clock }

  /// Those that wait for an answer, the oldest first.
  var pending: [BrowserRequest] {
    withSlots { slots in
      slots.compactMap { slot in
        guard case .waiting = slot.stage else { return nil }
        var request = slot.request
        request.secondsLeft = Int(((slot.deadline - clock.uptime) / .seconds(1)).rounded(.up))
        return request
      }
    }
  }

  func add(_ request: BrowserRequest, work: @escaping Work) {
    let deadline = clock.uptime + .seconds(request.secondsLeft)
    withSlots { $0.append(Slot(request: request, deadline: deadline, stage: .waiting(work))) }
  }

  /// If the work fails, the browser is refused and the caller is told why.
  func approve(_ id: String, _ consent: Consent, in vault: Vault) throws {
    let work = try take(id, to: .running) { request in
      guard request.kind == .pair || request.accounts.indices.contains(consent.account) else {
        throw CofferError(.invalid, "Choose an account from 1 to \(request.accounts.count).")
      }
      guard consent.isVerified || request.verification != .required else {
        throw CofferError.verificationNeeded
      }
    }
    var stage = Stage.refused
    defer {
      withSlots { slots in
        if let index = slots.firstIndex(where: { $0.request.id == id }) {
          slots[index].stage = stage
        }
      }
    }
    stage = .done(try translatingErrors { try work(vault, consent) })
  }

  func deny(_ id: String) throws { _ = try take(id, to: .refused) { _ in } }

  /// The answer, or nil while there is none.
  func outcome(of id: String) throws -> [UInt8]? {
    try withSlots { slots in
      switch slots.first(where: { $0.request.id == id })?.stage {
      case .waiting, .running: nil
      case .done(let answer): answer
      case .refused, nil: throw BrowserRefusal.denied
      }
    }
  }

  func withdraw(_ id: String) { withSlots { $0.removeAll { $0.request.id == id } } }

  private func take(_ id: String, to stage: Stage, if check: (BrowserRequest) throws -> Void) throws
    -> Work
  {
    try withSlots { slots in
      guard let index = slots.firstIndex(where: { $0.request.id == id }),
        case .waiting(let work) = slots[index].stage
      else { throw CofferError.requestGone }
      try check(slots[index].request)
      slots[index].stage = stage
      return work
    }
  }

  private func withSlots<Result: Sendable>(_ body: (inout [Slot]) throws -> Result) rethrows
    -> Result
  {
    try slots.withLock { slots in
      for index in slots.indices where slots[index].deadline <= clock.uptime {
        if case .waiting = slots[index].stage { slots[index].stage = .refused }
      }
      return try body(&slots)
    }
  }
}

extension CofferError {
  /// After ``AgentClient/prove(_:)`` the approval can be repeated.
  package static let verificationNeeded = CofferError.proofNeeded.introduced(
    by: "The site wants to know that it is you.")

  package static let requestGone = CofferError(
    .notFound,
    "That request has been answered, withdrawn or has run out of time. Try again in the browser.")
}
