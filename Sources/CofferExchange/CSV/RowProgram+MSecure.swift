import CofferModel
import CofferSystem

extension RowProgram {
  /// `title|id`, the type, a group and the notes, and then `label|number|value` for each field.
  static let mSecure = RowProgram { rows, _ in
    2 * rows.count(where: \.isMSecure) > rows.count
  } isWhole: {
    $0.isMSecure
  } read: { cells, _ throws(RowFlaw) in
    let fields = cells.dropFirst(4).filter { !$0.isEmpty }.map(\.mSecureField)
    guard cells.count >= 4 else { throw RowFlaw("It has too few cells for a row of mSecure's.") }
    guard !fields.contains(where: { $0 == nil }) else { throw .tooLong }
    var item = TableRecord(type: ItemType(called: cells[1]))
    item.record.title = cells[0].mSecureTitle ?? cells[0]
    item.record.folder = cells[2] == "Unassigned" ? [] : [cells[2]]
    item.notes = [cells[3].replacing("\\n", with: "\n")]
    item.values = fields.compactMap { $0 }
    if item.type == nil { item.custom.append(Labelled("kind", cells[1])) }
    return item
  }
}

extension [String] {
  fileprivate var isMSecure: Bool {
    count >= 4 && self[0].mSecureTitle != nil
      && dropFirst(4).allSatisfy { $0.isEmpty || $0.mSecureField != nil }
  }
}

extension String {
  fileprivate var mSecureTitle: String? {
    lastIndex(of: "|").flatMap {
      UInt(self[index(after: $0)...]) == nil ? nil : String(self[..<$0])
    }
  }

  fileprivate var mSecureField: Labelled? {
    let parts = split(separator: "|", maxSplits: 2, omittingEmptySubsequences: false)
    guard parts.count == 3, UInt(parts[1]) != nil else { return nil }
    return Labelled(String(parts[0]), String(parts[2]))
  }
}
