import CofferCrypto

/// Makes random passwords.
package enum Generator {
  package static let lengths = 8...1024
  package static let standardLength = 24

  /// The symbols are those that few sites refuse, and that need no escape inside single quotes.
  private static let classes = [
    "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789", "!#$%&*+-=?@^_",
  ].map { Array($0.utf8) }

  /// A password with a character of each class. Every such password is as likely as the next,
  /// because one that lacks a class is thrown away whole.
  package static func password(length: Int = standardLength) -> [UInt8] {
    precondition(lengths.contains(length))
    let alphabet = Array(classes.joined())
    while true {
      let password = (0..<length).map { _ in alphabet[Random.number(below: alphabet.count)] }
      if classes.allSatisfy({ $0.contains(where: password.contains) }) { return password }
    }
  }
}
