import CofferSystem

/// A password derivation and how hard it works.
package enum PasswordCost: Hashable, Sendable {
  case argon2id(kibibytes: Int, passes: Int)
  case scrypt(logN: Int, r: Int, p: Int)
  case pbkdf2(rounds: Int)

  package static let standardArgon2id = argon2id(kibibytes: 64 << 10, passes: 3)
  package static let standardScrypt = scrypt(logN: 17, r: 8, p: 1)
  package static let standardPBKDF2 = pbkdf2(rounds: 600_000)

  /// Whether it works at least as hard as the standard cost of its kind. A file that asks for
  /// less may have been altered to make guessing cheap.
  package var reachesFloor: Bool {
    switch self {
    case .argon2id(let kibibytes, let passes): kibibytes >= 64 << 10 && passes >= 3
    case .scrypt(let logN, let r, let p): logN >= 17 && r >= 8 && p >= 1
    case .pbkdf2(let rounds): rounds >= 600_000
    }
  }

  /// Whether it can be run, in at most 2 GiB and about a minute.
  package var isWithinCeiling: Bool {
    switch self {
    case .argon2id(let kibibytes, let passes):
      (8...(2 << 20)).contains(kibibytes) && (1...32).contains(passes)
    case .scrypt(let logN, let r, let p):
      (1...21).contains(logN) && (1...8).contains(r) && (1...8).contains(p)
    case .pbkdf2(let rounds): (1...100_000_000).contains(rounds)
    }
  }

  func derive(from input: SecretBytes, salt: [UInt8]) throws -> SecretBytes {
    precondition(isWithinCeiling)
    return switch self {
    case .argon2id(let kibibytes, let passes):
      try Sodium.argon2id(input, salt: salt, kibibytes: kibibytes, passes: passes, count: keySize)
    case .scrypt(let logN, let r, let p):
      try Sodium.scrypt(input, salt: salt, n: 1 << logN, r: r, p: p, count: keySize)
    case .pbkdf2(let rounds):
      try OpenSSL.pbkdf2(input, salt: salt, rounds: rounds, count: keySize)
    }
  }
}

extension PasswordCost: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    switch try reader.byte() {
    case 1: self = .argon2id(kibibytes: try reader.number(), passes: try reader.number())
    case 2:
      self = .scrypt(logN: try reader.number(), r: try reader.number(), p: try reader.number())
    case 3: self = .pbkdf2(rounds: try reader.number())
    default: throw Malformed()
    }
  }

  package func write(to writer: inout ByteWriter) {
    let (kind, numbers): (UInt8, [Int]) =
      switch self {
      case .argon2id(let kibibytes, let passes): (1, [kibibytes, passes])
      case .scrypt(let logN, let r, let p): (2, [logN, r, p])
      case .pbkdf2(let rounds): (3, [rounds])
      }
    writer.byte(kind)
    for number in numbers { writer.number(number) }
  }
}
