import CofferCredentials
import CofferLedger
import CofferSystem

extension OpenRecord {
  /// What looks wrong about a card's number, or an expiry, that has just been set. It is saved all
  /// the same.
  func doubts(at now: Instant) -> [Message] {
    record.type.checkedFields.compactMap { name in
      let field = Field.secret(Name(name))
      guard let value = self[field], value != record[field],
        let text = try? plaintext(of: value).text
      else { return nil }
      return record.type.doubt(about: text, as: name, at: now)
    }
  }
}

extension ItemType {
  /// The fields whose values can be seen to be wrong.
  var checkedFields: [String] {
    (self == .card ? [mainField] : []) + fields.filter { $0 == .expiry }.map(\.name)
  }

  /// What looks wrong about `text` as the value of one of this type's fields. It repeats none of it.
  package func doubt(about text: String, as field: String, at now: Instant) -> Message? {
    guard checkedFields.contains(field), !text.isEmpty else { return nil }
    guard field == FieldSpec.expiry.name else {
      return CardNumber(text).doubt.map { "\($0) Compare it with the card." }
    }
    let advice = self == .card ? "Write it as MM/YY." : "Write it as YYYY-MM-DD."
    guard let expiry = Expiry(parsing: text) else {
      return "The expiry is not a date that Coffer can read, so it cannot warn you. \(advice)"
    }
    if expiry.isAmbiguous { return "The expiry's day and month can be read either way. \(advice)" }
    let mostYears = self == .card ? 20 : 80
    guard expiry.daysLeft(at: now) > mostYears * 365 else { return nil }
    return "The expiry is unusually far away. Check its year."
  }
}
