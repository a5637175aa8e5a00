import CofferDevice
import CofferSystem

/// A fingerprint reader on which one user has prints, reached through fprintd.
///
/// Each has its own connection, and fprintd frees a reader when its claimant's connection closes.
struct Reader {
  private static let service = "net.reactivated.Fprint"
  private static let device = "net.reactivated.Fprint.Device"

  private let bus: Bus
  private let fprintd: String
  private let path: String
  private let user: String

  init(for user: String) throws {
    let (bus, fprintd, readers) = try failing(as: .noService) {
      let bus = try Bus(address: Bus.systemAddress(), patience: .seconds(20))
      try bus.subscribe(toOwnerOf: Self.service)
      let fprintd = try bus.owner(of: Self.service, starting: true)
      let readers = try bus.call(
        fprintd, "/net/reactivated/Fprint/Manager", "\(Self.service).Manager", "GetDevices")
      return (bus, fprintd, readers[0].list.compactMap(\.text))
    }
    guard !readers.isEmpty else { throw FingerprintError.noReader }
    let path = try failing(as: .readerFailed) {
      try readers.first { path in
        do {
          return try !bus.call(fprintd, path, Self.device, "ListEnrolledFingers", user)[0].list
            .isEmpty
        } catch let error as BusError where error.refusal == .noPrints {
          return false
        }
      }
    }
    guard let path else { throw FingerprintError.noPrints }
    (self.bus, self.fprintd, self.path, self.user) = (bus, fprintd, path, user)
  }

  /// Returns only if fprintd says that one of the user's fingers has just touched the reader.
  func verify(
    within wait: Duration, until stop: Cancellation, prompt: (FingerprintPrompt) throws -> Void
  ) throws {
    try failing(as: .readerFailed) {
      try bus.call(fprintd, path, Self.device, "Claim", user)
      defer { _ = try? bus.call(fprintd, path, Self.device, "Release") }
      // A result is broadcast and names no user. Listening only once the reader is ours keeps the
      // last claimant's match from passing for this one's.
      try bus.subscribe(to: fprintd, "path='\(path)',member='VerifyStatus'")
      try bus.call(fprintd, path, Self.device, "VerifyStart", "any")
      defer { _ = try? bus.call(fprintd, path, Self.device, "VerifyStop") }
      try prompt(.touch)
      try awaitMatch(by: SystemClock().uptime + wait, until: stop, prompt: prompt)
    }
  }

  private func awaitMatch(
    by deadline: Duration, until stop: Cancellation, prompt: (FingerprintPrompt) throws -> Void
  ) throws {
    while SystemClock().uptime < deadline {
      try stop.check()
      guard let signal = try bus.nextSignal(from: fprintd, within: .milliseconds(50)) else {
        continue
      }
      if signal.changesOwner(of: Self.service), signal.values[1].text == fprintd {
        throw FingerprintError.noService
      }
      guard signal.name == "\(Self.device).VerifyStatus", signal.path == path else { continue }
      switch (signal.values[0].text, signal.values[1].flag) {
      case ("verify-match", true): return
      case ("verify-no-match", _): throw FingerprintError.noMatch
      case (_, false): try prompt(.tryAgain)
      default: throw FingerprintError.readerFailed
      }
    }
    throw FingerprintError.timedOut
  }
}

/// Turns trouble on the bus into a refusal, and logs what the refusal leaves out.
private func failing<Result>(as reason: FingerprintError, _ body: () throws -> Result) throws
  -> Result
{
  do {
    return try body()
  } catch let error as BusError {
    if let refusal = error.refusal { throw refusal }
    log("\(reason.cause) The bus says: \(error)")
    throw reason
  }
}

extension BusError {
  fileprivate var refusal: FingerprintError? {
    switch name {
    case "net.reactivated.Fprint.Error.NoEnrolledPrints": .noPrints
    case "net.reactivated.Fprint.Error.AlreadyInUse": .busy
    default: nil
    }
  }
}
