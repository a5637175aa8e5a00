import CofferModel
import CofferSystem

/// The ways in which programs put several values into one cell.
enum TableCell {
  static func json(_ cell: String) -> JSON? { try? JSON(parsing: Array(cell.utf8)) }

  /// Commas part the addresses, but may also stand in one.
  static func urls(partedByCommas cell: String) -> [String] {
    cell.split(separator: ",", omittingEmptySubsequences: false).reduce(into: []) { urls, part in
      let isAddress =
        part.contains("://")
        || part.prefix { $0 != "/" }.split(separator: ".").dropFirst().last?.first?.isLetter == true
      if urls.isEmpty || isAddress {
        urls.append(String(part))
      } else {
        urls[urls.count - 1] += "," + part
      }
    }
  }

  /// A plain list, Passman's in brackets, 1Password 7's in `{( )}`, or Passpack's JSON.
  static func tags(in cell: String) -> [String] {
    if let list = json(cell).flatMap(elements) {
      return list.compactMap { $0["tag"].text ?? $0.text }
    }
    let frame = [("[", "]"), ("{(", ")}")].first { cell.hasPrefix($0) && cell.hasSuffix($1) }
    let list = cell.dropFirst(frame?.0.count ?? 0).dropLast(frame?.1.count ?? 0)
    return list.split { ",;\n\r\n".contains($0) }.map { tag in
      String(frame == nil ? tag : tag.filter { $0 != "\"" })
    }
  }

  /// The custom fields of NordPass, Passman or Passpack. Nil if the cell is anything else.
  static func fields(in cell: String) -> [Labelled]? {
    guard let list = json(cell).flatMap(elements) else { return nil }
    let fields = list.compactMap { field -> Labelled? in
      let value = field["value"].isNull ? field["data"] : field["value"]
      guard let name = field["label"].text ?? field["name"].text, value.text != nil || value.isNull
      else { return nil }
      let type = field["type"].text ?? field["field_type"].text ?? ""
      let kind = field["secret"].isTrue ? .secret : FieldKind(rawValue: type) ?? .secret
      return Labelled(name, kind == .date ? value.date?.day ?? value.text : value.text, kind: kind)
    }
    return fields.count == list.count ? fields : nil
  }

  /// Passpack has its lists inside an object, and each element as a text of JSON.
  private static func elements(of json: JSON) -> [JSON]? {
    guard json.members.count == 1 else { return json.array }
    return json.members[0].value.array?.map { $0.text.flatMap(Self.json) ?? $0 }
  }
}
