import CofferCodecs
import CofferModel
import CofferSystem

/// One field of a KeePass entry.
struct KeePassString {
  let key: String
  let value: String
  /// Whether KeePass hides it.
  let isProtected: Bool

  init(_ key: String, _ value: String, isProtected: Bool) {
    (self.key, self.value, self.isProtected) = (key, value, isProtected)
  }
}

/// The fields of an entry that have not been given a place yet.
struct KeePassStrings {
  var rest: [KeePassString] = []

  subscript(key: String) -> String? { rest.first { $0.key == key }?.value }

  mutating func take(_ key: String) -> String? {
    rest.firstIndex { $0.key == key }.map { rest.remove(at: $0).value }
  }
}

// MARK: Telling a secret

extension KeePassString {
  /// Beyond the words that any import knows, since KeePass is used in many languages.
  private static let secretNames = words(
    """
    2fa mfa pwd maiden question memorable credential private combination geheim kennwort passwort
    schlüssel antwort frage wiederherstell passe clé réponse contraseña clave senha wachtwoord hasło
    пароль пин ключ код ответ секрет 密码 密钥 パスワード 暗証
    """)
  private static let numberNames = Set(words("number no nr id nummer ref reference year"))

  /// As ``Labelled/kind``. KeePass protects a new field only if a box is ticked, so people leave
  /// PINs and recovery codes unprotected. What could be one is not called plain text.
  var kind: FieldKind? { isProtected ? .secret : couldBeSecret ? nil : .text }

  private var couldBeSecret: Bool {
    let name = key.spaced.lowercased()
    if Self.secretNames.contains(where: { name.contains($0) }) { return true }
    if value.asDay != nil || isEmailAddress { return false }
    let parts = value.split(whereSeparator: \.isWhitespace)
    // A wallet's words, or a list of recovery codes.
    if parts.count >= 12 && value.allSatisfy({ $0.isLowercase || $0.isWhitespace }) { return true }
    let digits = value.count(where: \.isNumber)
    if digits >= 12 || parts.contains(where: Self.looksMadeUp) { return true }
    let isCalledNumber = name.split { !$0.isLetter }.contains { Self.numberNames.contains("\($0)") }
    return digits >= 4 && !value.contains(where: \.isLetter) && !isCalledNumber
  }

  private var isEmailAddress: Bool {
    let halves = value.split(separator: "@")
    return halves.count == 2 && halves[1].contains(".")
      && value.allSatisfy { $0.isLetter || $0.isNumber || "@.-_+".contains($0) }
  }

  /// Like a password or a token, and unlike a word.
  private static func looksMadeUp(_ part: Substring) -> Bool {
    guard part.count >= 6, part.contains(where: \.isLetter) else { return false }
    let changesOfCase = zip(part, part.dropFirst()).count { $0.isLowercase && $1.isUppercase }
    return changesOfCase >= 2 || part.contains { $0.isNumber || "!#$%*=@^~".contains($0) }
  }
}
