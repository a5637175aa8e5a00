import CofferModel
import CofferSystem

extension RowProgram {
  /// The title, then a label and a value for each field, and last any note. Since version 6 the label
  /// of a hidden field starts with a star.
  static let enpass = RowProgram(legend: ["title", "field", "value"]) { rows, _ in
    let long = rows.filter { $0.dropFirst(2).contains { !$0.isEmpty } }
    return long.contains(where: \.isEnpass)
      && 2 * long.count { $0.isEnpass || $0.mayBeEnpass } > long.count
  } isWhole: {
    $0.isEnpass
  } read: { cells, isPadded throws(RowFlaw) in
    var item = TableRecord()
    item.record.title = cells[0]
    var rest = cells.dropFirst()
    // The note is a last cell that no value follows, and that is not the label of an empty field.
    if let last = rest.lastIndex(where: { !$0.isEmpty }), last % 2 == 1 {
      let isLabel = last + 1 < cells.count && (!isPadded || cells[last].isEnpassLabel)
      if !isLabel { (item.notes, rest) = ([cells[last]], rest[..<last]) }
    }
    let pairs = rest.pairs
    guard !pairs.contains(where: \.label.isPlainlyValue) else { throw .misaligned }
    let (isSure, hasStars) = (cells.isEnpass, pairs.contains { $0.label.hasPrefix("*") })
    for (label, value) in pairs {
      let name = String(label.trimmingPrefix("*"))
      let kind: FieldKind? = label.hasPrefix("*") ? .secret : hasStars ? .text : nil
      // In a row that may be a person's own, a word with nothing after it may be a value.
      if isSure || name.isLikeName && (!value.isEmpty || label.isEnpassLabel) {
        item.values.append(Labelled(name, value, kind: kind))
      } else {
        item.custom.append(
          Labelled("", [label, value].filter { !$0.isEmpty }.joined(separator: ": ")))
      }
    }
    // Even an empty login has its labels.
    item.type =
      pairs.allSatisfy(\.label.isEmpty) && cells.dropFirst(2).allSatisfy(\.isEmpty)
      ? .note : shownType(pairs)
    return item
  }

  /// Its templates for these have a plain `Number`, and are told by their other labels.
  private static func shownType(_ pairs: [(label: String, value: String)]) -> ItemType? {
    let labels = Set(pairs.map(\.label.slug))
    let templates: KeyValuePairs<ItemType, Set<String>> = [
      .card: ["cardholder", "number"], .passport: ["nationality", "number"],
      .licence: ["class", "number"], .bank: ["bankname", "accountnumber"],
    ]
    return templates.first { $0.value.isSubset(of: labels) }?.key
  }
}

extension [String] {
  /// Whether known labels stand where Enpass has them: two, or one of a hidden field.
  fileprivate var isEnpass: Bool {
    let pairs = enpassFields
    let known = pairs.map(\.label).filter { $0.isKnownLabel || $0.isWiFiLabel }
    return known.contains { $0.hasPrefix("*") }
      || known.count >= 2 && 2 * pairs.count { $0.value.isKnownLabel } < known.count
  }

  /// Whether its labels, though unknown, read as names, and one is marked as hidden.
  fileprivate var mayBeEnpass: Bool {
    let labels = enpassFields.map(\.label).filter { !$0.isEmpty }
    return labels.contains { $0.hasPrefix("*") } && labels.allSatisfy(\.isLikeName)
  }

  private var enpassFields: [(label: String, value: String)] {
    dropFirst().dropLast(count.isMultiple(of: 2) ? 1 : 0).pairs
  }
}

extension String {
  fileprivate var isWiFiLabel: Bool {
    ["stationname", "stationpassword", "networkpassword"].contains(slug)
  }

  fileprivate var isEnpassLabel: Bool {
    isKnownLabel || isWiFiLabel || hasPrefix("*") && isLikeName
      || ["If lost, call", "Signature"].contains(self)
  }
}
