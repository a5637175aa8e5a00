import CofferCodecs
import CofferCredentials
import CofferModel
import CofferSystem

extension ImportFormat {
  /// The XML of Password Safe 3.
  static let passwordSafe = ImportFormat("pwsafe") { file in
    file.xmlRoot == "passwordsafe"
  } read: { file, importer in
    let root = try XMLElement.parse(ByteStream(file.text()[...]))
    guard root.name == "passwordsafe" else { throw CofferError.notThatFormat }
    let entries = root.all("entry")
    // How an alias or a shortcut names the entry whose password it shares.
    let bases = Dictionary(
      entries.map { ("\($0["group"].text):\($0["title"].text):\($0["username"].text)", $0) }
    ) { first, _ in first }
    for (index, entry) in entries.enumerated() {
      try importer.record("entry \(index + 1)", titled: entry["title"].text) {
        ImportedRecord(passwordSafe: entry, bases: bases, newline: root.attribute("delimiter"))
      }
    }
    for group in root["EmptyGroups"].all("EGName") { importer.folder(group.groupNames) }
  }
}

extension ImportedRecord {
  /// - Parameter newline: What stands for the end of a line in notes.
  fileprivate init(passwordSafe entry: XMLElement, bases: [String: XMLElement], newline: String?) {
    self.init(title: entry["title"].text)
    (folder, username, urls) = (
      entry["group"].groupNames, entry["username"].text, [entry["url"].text]
    )
    created = entry.time("ctime")
    modified = [entry.time("rmtime"), entry.time("pmtime")].compactMap { $0 }.max {
      $0.seconds < $1.seconds
    }
    read(passwordOf: entry, bases: bases)
    let notes = entry["notes"].text
    set("notes", newline?.nonEmpty.map { notes.replacing($0, with: "\n") } ?? notes)
    read(codeOf: entry)
    add("email", entry["email"].text, kind: .email)
    add("expires", entry.time("xtime")?.day, kind: .date)
    add("auto-type", entry["autotype"].text)
    add("command to run", entry["runcommand"].text)
    for field in entry["custom_fields"].children {
      let isHidden = ["1", "true"].contains(field["sensitive"].text)
      add(field["name"].text, field["value"].text, kind: isHidden ? .secret : .text)
    }
    setOldPasswords(
      entry["pwhistory"]["history_entries"].children.map {
        ($0["oldpassword"].text, $0.time("changed"))
      },
      lastReplaced: entry.time("pmtime"))
  }

  /// An alias has `[[GROUP:TITLE:USER]]` for a password, and a shortcut `[~GROUP:TITLE:USER~]`.
  private mutating func read(passwordOf entry: XMLElement, bases: [String: XMLElement]) {
    let text = entry["password"].text
    if entry.all("password").isEmpty {
      warnings.append("Password Safe left its password out of the export. Copy it over by hand.")
    }
    let isShortcut = text.hasPrefix("[~") && text.hasSuffix("~]")
    guard isShortcut || text.hasPrefix("[[") && text.hasSuffix("]]"), text.contains(":"),
      !["true", "1"].contains(entry.attribute("normal"))
    else { return set("password", text) }
    guard let base = bases[String(text.dropFirst(2).dropLast(2))] else {
      return keep(
        text, as: "password as written",
        saying: "It shares the password of an entry that is not in the export.")
    }
    set("password", base["password"].text)
    if isShortcut { urls.append(base["url"].text) }
    add("linked item", base["title"].text, kind: .text)
  }

  private mutating func read(codeOf entry: XMLElement) {
    guard let key = entry["twofactorkey"].text.nonEmpty else { return }
    let label = AccountLabel(issuer: title, account: username)
    setCode(written: key) {
      guard entry.time("totpstarttime")?.seconds ?? 0 == 0, Int(entry["totpconfig"].text) ?? 0 == 0
      else {
        throw CofferError(.invalid, "They have a starting time or an algorithm of their own.")
      }
      return try OneTimeCode(
        kind: nil, secret: key, digits: entry["totplength"].text.nonEmpty,
        period: entry["totptimestep"].text.nonEmpty, label: label)
    }
  }
}

extension XMLElement {
  /// Dots part the names. Of several in a row, all but the last belong to the name before them.
  fileprivate var groupNames: [String] {
    var names: [String] = []
    for part in text.split(separator: ".", omittingEmptySubsequences: false) {
      if part.isEmpty && !names.isEmpty {
        names[names.count - 1] += "."
      } else {
        names.append(String(part))
      }
    }
    return names
  }

  /// Newer versions write `ctimex`, and older ones `ctime` with a date and a time in it.
  fileprivate func time(_ name: String) -> Instant? {
    let parted = "\(self[name]["date"].text)T\(self[name]["time"].text)"
    return [self[name + "x"].text, self[name].text, parted].lazy.compactMap(Instant.init(exported:))
      .first
  }
}
