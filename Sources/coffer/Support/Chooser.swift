import CofferCommandLine
import CofferKit
import CofferSystem

extension Option {
  static let search = flag("search", "Take the item that clearly fits best, if the name is no path")
}

extension Argument {
  static let moreWords = list("WORD", "More words, if it is a search", mayBeEmpty: true)
}

/// Finds the item that a name means. For a person at a terminal, and with `--search`, a name that is no
/// path is a search. A script otherwise never gets a guess.
struct Chooser {
  enum Purpose {
    /// A clear match is taken, and named.
    case read
    /// A match is never taken unasked.
    case change
  }

  /// One key picks each.
  private static let rows = 9

  let call: Call
  let vault: any VaultAccess

  /// The path as it is for a script, and else the id of the item that is meant.
  func item(
    _ path: ItemPath, moreWords: [String] = [], need: ResolveName.Need = .anything,
    to purpose: Purpose
  ) throws -> ItemPath {
    guard call.maySearch, path != .top else { return path }
    return try choose(among: find(path, moreWords, need), for: path, moreWords, need, to: purpose)
  }

  /// The same for a name and further words, of which the last may name a field.
  func itemAndField(_ path: ItemPath, _ words: [String]) throws -> (ItemPath, field: String?) {
    guard call.maySearch else { return (path, words.first) }
    guard let field = words.last, case let others = Array(words.dropLast()),
      try isField(field, after: path, others)
    else { return (try item(path, moreWords: words, need: .field(nil), to: .read), nil) }
    return (try item(path, moreWords: others, need: .field(field), to: .read), field)
  }

  /// After a path it always is. It is not in `apple id` if that is an item's title, and else it is if
  /// logins have such a field, or a match does.
  private func isField(_ word: String, after path: ItemPath, _ others: [String]) throws -> Bool {
    let holders = try find(path, others, .field(word))
    if holders.basis == .path { return true }
    let title = try find(path, others + [word], .field(nil)).items.first?.path.title.utf8.folded
    if title?.split(separator: 32).contains(word.utf8.folded[...]) == true { return false }
    let isUsual =
      if case .sealed(let spec) = NamedField(word, type: .login, existing: []) {
        ItemType.login.fields.contains(spec)
      } else { true }
    return isUsual || holders.count > 0
  }

  private func find(_ path: ItemPath, _ words: [String], _ need: ResolveName.Need) throws
    -> Candidates
  {
    try vault.perform(ResolveName(path, moreWords: words, need: need, limit: Self.rows))
  }

  private func choose(
    among found: Candidates, for path: ItemPath, _ words: [String], _ need: ResolveName.Need,
    to purpose: Purpose
  ) throws -> ItemPath {
    guard let best = found.items.first else { throw nothing(at: path, words, need) }
    if found.basis == .path, found.count == 1 { return path }
    if found.mayMissLocked { Console.say("Locked folders were not searched.") }
    if isTaken(found), purpose == .read { return using(best) }
    guard call.isAtTerminal, let terminal = Terminal.current else {
      let choices = found.items.map { "'\($0.path)'" }
      throw CofferError(
        .conflict,
        found.count == 1
          ? "Only \(choices[0]) is near, and it may not be the one that is meant. If it is, name it so."
          : "\(Human.count(found.count, "item")) match, and none is clearly the best. Add a word, or name one, such as \(choices.alternatives)."
      )
    }
    var (found, words) = (found, words)
    while true {
      try show(found)
      let range = found.items.count == 1 ? "" : " 1 to \(found.items.count),"
      let answer = try terminal.ask(
        "Which?\(range) Enter for the first, more words, or q: ", until: Console.stop
      ).text.split(whereSeparator: \.isWhitespace).map(String.init)
      guard answer != ["q"] else { throw CofferError(.cancelled, "Nothing was chosen.") }
      let number =
        answer.isEmpty ? 1 : answer.count == 1 && answer[0].count == 1 ? Int(answer[0]) : nil
      if let number {
        if (1...found.items.count).contains(number) { return ItemPath(found.items[number - 1].id) }
      } else if case let fewer = try find(path, words + answer, need), fewer.count > 0 {
        if fewer.count == 1, isTaken(fewer), purpose == .read { return using(fewer.items[0]) }
        (found, words) = (fewer, words + answer)
      } else {
        Console.say("None has those words too.")
      }
    }
  }

  /// A match that is only likely takes `--search`, which asks for a guess.
  private func isTaken(_ found: Candidates) -> Bool {
    found.basis == .clearMatch || (found.basis == .likelyMatch && call[.search])
  }

  private func using(_ item: Item) -> ItemPath {
    let user = item.path.qualifier == nil ? item.username : nil
    Console.say("Using \(item.path)" + (user.map { ", as \($0)" } ?? "") + ".")
    return ItemPath(item.id)
  }

  private func show(_ found: Candidates) throws {
    let screen = Output(.standardError)
    try screen.table(
      found.items.enumerated().map { index, item in
        return [
          screen.style.bold("\(index + 1)"), item.label,
          screen.style.dim(item.type.rawValue.utf8.printable),
          (item.username ?? "").utf8.printable.fitted(to: 28),
          screen.style.dim((item.urls.first ?? "").utf8.printable.fitted(to: 28)),
          screen.style.dim(item.modified.instant.local),
        ]
      })
    if case let more = found.count - found.items.count, more > 0 {
      try screen.line("   and \(Human.number(more)) more")
    }
    try screen.flush()
  }

  /// It does not repeat the further words, in case one was a secret typed in the wrong place.
  private func nothing(at path: ItemPath, _ words: [String], _ need: ResolveName.Need)
    -> CofferError
  {
    let name = words.isEmpty ? "'\(path)'" : "those words"
    let cause =
      switch need {
      case .field(FieldSpec.otp.name?): "No item that matches \(name) has a one-time code."
      case .field(_?): "No item that matches \(name) has that field."
      default:
        words.isEmpty
          ? "There is nothing at \(name), and no item matches it." : "No item matches \(name)."
      }
    return CofferError(
      .notFound, "\(cause) Try other words, or 'coffer ls'. Locked folders are not searched.")
  }
}

extension Call {
  /// Whether a person both types and reads. In `$(…)` or a pipe, a program takes the answer.
  var isAtTerminal: Bool {
    output.isTerminal && Descriptor.standardInput.isTerminal && Console.canAsk
  }

  var maySearch: Bool { self[.search] || isAtTerminal }

  /// The words after the name. Only a search takes more than `allowed`.
  func furtherWords(_ words: [[UInt8]], allowed: Int = 0) throws -> [String] {
    guard words.count <= allowed || maySearch else {
      throw misuse("Too many arguments. Put quotes around a path that has spaces, or add --search.")
    }
    return try words.map { try text($0, "A word") }
  }

  /// Runs `read` on the item that the command's name and further words mean.
  func reading<Result>(
    need: ResolveName.Need = .anything, _ read: (any VaultAccess, ItemPath) throws -> Result
  ) throws -> Result {
    let words = try furtherWords(self[.moreWords])
    // A second try, with a proof, does not ask again which is meant.
    var chosen: ItemPath?
    return try revealing(maySearch ? nil : path) { vault in
      let item =
        try chosen
        ?? Chooser(call: self, vault: vault).item(path, moreWords: words, need: need, to: .read)
      chosen = item
      return try read(vault, item)
    }
  }

  /// The items that are to be changed. A person is asked about each name that is no path.
  func choosing(_ names: [[UInt8]], in vault: any VaultAccess) throws -> [ItemPath] {
    try names.map {
      try Chooser(call: self, vault: vault).item(ItemPath(parsing: $0), to: .change)
    }
  }
}
