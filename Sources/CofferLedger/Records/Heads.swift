import CofferCrypto
import CofferModel
import CofferSystem

/// A value, and the edit that set it.
struct Head: Sendable {
  let edit: Identifier
  let number: Int
  let time: Instant
  let value: Value

  init(_ value: Value, of edit: Edit) {
    (self.edit, number, time, self.value) = (edit.id, edit.number, edit.time, value)
  }

  /// Edits rank in the order of the history, so that each value wins in its own revision.
  fileprivate var rank: (Int, ByteString, Int, Instant, Identifier) {
    let count = value.form == .counter ? value.data : []
    return (value.form == .cleared ? 0 : 1, ByteString(count), number, time, edit)
  }
}

/// The values of one field that no other replaces, among those that it has been shown.
struct FieldHeads: Sendable {
  private var heads: [Head] = []
  /// Replaced edits that were no heads then. One of them may be still to come.
  private var replaced: Set<Identifier> = []

  /// The winner is last. A derived value counts only where there is no other.
  var ranked: [Head] {
    guard heads.count > 1 else { return heads }
    let chosen = heads.filter { !$0.edit.isDerivedEdit }
    return (chosen.isEmpty ? heads : chosen).sorted { $0.rank < $1.rank }
  }

  mutating func add(_ new: Head) {
    if !replaced.contains(new.edit) { heads.append(new) }
    for id in new.value.replaces {
      if let index = heads.firstIndex(where: { $0.edit == id }) {
        heads.remove(at: index)
      } else {
        replaced.insert(id)
      }
    }
  }
}

/// The same for every field.
struct Heads: Sendable {
  /// In the order in which they first got a value.
  private(set) var fields: [Name] = []
  private var byField: [Name: FieldHeads] = [:]

  subscript(field: Name) -> FieldHeads { byField[field] ?? FieldHeads() }

  mutating func add(_ edit: Edit) {
    for value in edit.values {
      if byField[value.field] == nil { fields.append(value.field) }
      byField[value.field, default: FieldHeads()].add(Head(value, of: edit))
    }
  }
}
