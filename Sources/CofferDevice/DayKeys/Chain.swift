import CofferCrypto
import CofferSystem

/// What the state folder knows of one chain of day keys. Its link is elsewhere, at ``home``.
struct Chain: Equatable {
  enum Phase: UInt8 {
    /// Its first link may not be saved yet, and no key has been given out.
    case starting
    case inUse
    /// Its keystore was given up for lost, so it is no longer tried unasked.
    case setAside
  }

  /// A place where links are kept.
  enum Home: Equatable {
    case file
    case secretService
    /// The authorization is random, and keeps others who can talk to the TPM from the link.
    case tpm(PrimaryName, authorization: [UInt8])

    var kind: KeystoreKind {
      switch self {
      case .file: .file
      case .secretService: .secretService
      case .tpm: .tpm
      }
    }
  }

  let id: Identifier
  var phase: Phase
  /// The latest time that it has believed. It never goes back.
  var accepted: Instant
  /// No link of an earlier day is left.
  var day: Int
  var home: Home
  /// Where a move that has not finished may have left a link.
  var leftoverCopies: [Home] = []

  /// Whether there is work to do in a keystore.
  var isDue: Bool {
    phase == .starting || phase == .inUse && (day < accepted.day || !leftoverCopies.isEmpty)
  }

  /// The whole days by which `now` is ahead, if that is too many to believe unasked.
  func jump(to now: Instant) -> Int? {
    guard now > accepted.adding(seconds: 7 * Instant.secondsInADay) else { return nil }
    return now.adding(seconds: -max(0, accepted.seconds)).day
  }
}

/// Every chain of this device.
struct Chains: Equatable {
  var all: [Chain] = []
  /// When the work in a keystore last failed, unless it has succeeded since.
  var failed: Instant?

  subscript(id: Identifier) -> Chain? { all.first { $0.id == id } }
}

extension Instant {
  static let secondsInADay: Int64 = 86400

  /// Whole days since the start of 1970, UTC. All earlier times are day 0.
  var day: Int { Int(max(0, seconds) / Self.secondsInADay) }

  init(day: Int) { self.init(seconds: Int64(day) * Self.secondsInADay) }
}

// Times in two words, so that a record's size does not vary with them.

extension ByteWriter {
  fileprivate mutating func fixedTime(_ time: Instant) {
    values(Int(time.seconds), Int(time.nanoseconds))
  }
}

extension ByteReader {
  fileprivate mutating func fixedTime() throws -> Instant {
    Instant(seconds: Int64(bitPattern: try word()), nanoseconds: UInt32(clamping: try word()))
  }
}

extension Chains: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(all: try reader.list(), failed: try reader.flag() ? reader.fixedTime() : nil)
  }

  func write(to writer: inout ByteWriter) {
    writer.list(all)
    writer.flag(failed != nil)
    if let failed { writer.fixedTime(failed) }
  }
}

extension Chain: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(
      id: try reader.value(), phase: try reader.choice(), accepted: try reader.fixedTime(),
      day: try reader.number(), home: try reader.value(), leftoverCopies: try reader.list())
  }

  func write(to writer: inout ByteWriter) {
    writer.value(id)
    writer.byte(phase.rawValue)
    writer.fixedTime(accepted)
    writer.number(day)
    writer.value(home)
    writer.list(leftoverCopies)
  }
}

extension Chain.Home: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    switch try reader.value() as KeystoreKind {
    case .file: self = .file
    case .secretService: self = .secretService
    case .tpm: self = .tpm(try reader.value(), authorization: Array(try reader.raw(32)))
    }
  }

  func write(to writer: inout ByteWriter) {
    writer.value(kind)
    if case .tpm(let primary, let authorization) = self {
      writer.value(primary)
      writer.raw(authorization)
    }
  }
}
