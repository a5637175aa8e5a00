import CofferCrypto
import CofferSystem
import Testing

struct PasswordCostTests {
  @Test(arguments: [
    PasswordCost.standardArgon2id, .standardScrypt, .standardPBKDF2,
    .argon2id(kibibytes: 2 << 20, passes: 32), .scrypt(logN: 21, r: 8, p: 8),
    .pbkdf2(rounds: 100_000_000),
  ])
  func theFloorAndTheCeilingThemselvesAreAllowed(cost: PasswordCost) throws {
    #expect(cost.reachesFloor && cost.isWithinCeiling)
    #expect(try PasswordCost(decoding: cost.encoded[...]) == cost)
  }

  @Test(arguments: [
    PasswordCost.argon2id(kibibytes: 65_535, passes: 32), .argon2id(kibibytes: 1 << 20, passes: 2),
    .scrypt(logN: 16, r: 8, p: 8), .scrypt(logN: 21, r: 7, p: 1), .scrypt(logN: 17, r: 8, p: 0),
    .pbkdf2(rounds: 599_999),
  ])
  func anyLoweredNumberIsBelowTheFloor(cost: PasswordCost) { #expect(!cost.reachesFloor) }

  @Test(arguments: [
    PasswordCost.argon2id(kibibytes: 2 << 20 + 1, passes: 3),
    .argon2id(kibibytes: 65_536, passes: 33),
    .argon2id(kibibytes: 7, passes: 1), .argon2id(kibibytes: 8, passes: 0),
    .argon2id(kibibytes: .max, passes: .max), .scrypt(logN: 22, r: 8, p: 1),
    .scrypt(logN: 64, r: 8, p: 1), .scrypt(logN: 0, r: 8, p: 1), .scrypt(logN: 17, r: 9, p: 1),
    .scrypt(logN: 17, r: 8, p: 9), .pbkdf2(rounds: 100_000_001), .pbkdf2(rounds: 0),
  ])
  func anAbsurdCostCannotBeRun(cost: PasswordCost) { #expect(!cost.isWithinCeiling) }

  @Test func theEncodingIsFixed() {
    #expect(PasswordCost.standardArgon2id.encoded.hex == "0180800403")
    #expect(PasswordCost.standardScrypt.encoded.hex == "02110801")
    #expect(PasswordCost.standardPBKDF2.encoded.hex == "03c0cf24")
  }

  @Test(arguments: ["00", "0401", "01808004", "0211080100"])
  func otherBytesAreNoCost(digits: String) {
    #expect(throws: Malformed.self) { try PasswordCost(decoding: hex(digits)[...]) }
  }
}
