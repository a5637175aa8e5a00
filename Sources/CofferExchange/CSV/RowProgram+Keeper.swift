import CofferModel
import CofferSystem

extension RowProgram {
  /// The folder, title, user name, password, address, notes and shared folder, and then a label and a
  /// value for each other field.
  static let keeper = RowProgram(
    legend: words("folder title login password websiteaddress notes sharedfolder")
  ) { rows, isQuoted in
    let full = rows.filter { $0.count >= 7 }
    guard let first = full.first,
      !full.contains(where: { $0[4].isKnownLabel && $0[3].isKnownLabel })
    else { return false }
    func most(_ test: ([String]) -> Bool) -> Bool { 5 * full.count(where: test) >= 4 * rows.count }
    let isShaped = most { !$0[1].isEmpty && ($0.count % 2 == 1 || $0.last == "") && !$0.isLabelled }
    if full.contains(where: { $0[7...].pairs.contains { keeperLabels.contains($0.label) } }) {
      return isShaped
    }
    // Only the places of its values tell, and more is asked of a file that Keeper would have quoted.
    func isFolder(_ cell: String) -> Bool {
      cell.isEmpty || cell.contains(where: \.isLetter) && !cell.isPlainlyValue
    }
    return isShaped && full.contains { $0[4].isPlainlyAddress }
      && (first[4].isEmpty || first[4].mayBeAddress)
      && most { ($0[4].isEmpty || $0[4].mayBeAddress) && !$0[3].isMailAddress }
      && most { isFolder($0[0]) && isFolder($0[6]) }
      && (isQuoted || 2 * full.count { $0[3].isLikePassword } > full.count)
  } isWhole: {
    $0.count >= 7
  } read: { cells, _ throws(RowFlaw) in
    guard cells.count >= 6 else { throw RowFlaw("It has too few cells for a row of Keeper's.") }
    let pairs = cells.dropFirst(7).pairs
    guard cells.count < 7 || cells.count % 2 == 1 || cells.last == "",
      !pairs.contains(where: \.label.isPlainlyValue)
    else { throw .misaligned }
    var item = TableRecord()
    let shared = cells.dropFirst(6).first?.replacing("#edit", with: "").replacing(
      "#reshare", with: "")
    item.record.folder = [shared ?? "", cells[0]].flatMap { $0.split { "\\/".contains($0) } }.map(
      String.init)
    (item.record.title, item.record.username, item.record.urls) = (cells[1], cells[2], [cells[4]])
    item.record.set("password", cells[3])
    item.notes = [cells[5]]
    let labels = Set(pairs.map(\.label))
    for (label, value) in pairs where !value.isEmpty {
      item.read(keeper: label, value, among: labels)
    }
    // In a row that a person has added, what stands where a label would may be a value.
    for (label, value) in pairs where value.isEmpty && !keeperLabels.contains(label) {
      if cells[1].isEmpty || label.isLikePassword { item.custom.append(Labelled("", label)) }
    }
    return item
  }

  /// Those that no other program has.
  private static let keeperLabels: Set = [
    "TFC:Keeper", "$oneTimeCode", "Payment Card", "Bank Account", "Driver's License Number",
  ]
}

extension [String] {
  /// Whether a label stands before what would be the user name and the address, as in Enpass's rows.
  fileprivate var isLabelled: Bool {
    self[1].isKnownLabel && self[3].isKnownLabel && (self[5].isKnownLabel || self[3].hasPrefix("*"))
  }
}

extension TableRecord {
  /// A value of several parts has bars between them.
  fileprivate mutating func read(
    keeper label: String, _ value: String, among all: Set<String>
  ) {
    func has(_ labels: String...) -> Bool { labels.contains(where: all.contains) }
    let parts = value.split(separator: " | ", omittingEmptySubsequences: false).map {
      String($0).trimmed
    }
    let isDocument = has("Passport Number", "Driver's License Number")
    switch label {
    case "TFC:Keeper", "$oneTimeCode": record.setCode(value)
    case "Payment Card" where parts.count <= 3:
      type = .card
      values += parts.map { part in
        Labelled(part.contains("/") ? "expiry" : part.count > 4 ? "number" : "code", part)
      }
    case "Bank Account" where parts.count == 3:
      values += zip(["account type", "account number", "routing number"], parts).map {
        Labelled($0, $1)
      }
    case "Name" where has("Bank Account"):
      values.append(Labelled("account holder", value, kind: .text))
    case "Driver's License Number": values.append(Labelled("licence number", value))
    case "Date" where isDocument: values.append(Labelled("expiry", value))
    case "Address":
      values.append(Labelled(label, parts.filter { !$0.isEmpty }.joined(separator: ", ")))
    case _ where isDocument || has("Payment Card", "Bank Account"):
      values.append(Labelled(label, value))
    default: custom.append(Labelled(label, value))
    }
  }
}
