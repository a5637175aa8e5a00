import CofferCommandLine
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Call {
  /// Prints items: as JSON, as a table on a terminal, or else a path to a line.
  ///
  /// - Parameter none: What a person is told if there are none.
  func list(_ items: [Item], none: String) throws {
    if self[.json] { return try output.jsonArray(items, \.json) }
    guard output.isTerminal else {
      for item in items { try output.line(item.label) }
      return
    }
    if items.isEmpty { Console.say(none) }
    let style = output.style
    // Two locked folders can have one path, and only their ids tell them apart.
    var count: [ItemPath: Int] = [:]
    for item in items where item.type == .folder { count[item.path, default: 0] += 1 }
    try output.table(
      items.map { item in
        let detail = item.content.map { Human.size($0.size) } ?? item.username ?? ""
        let time = item.trashed ?? item.content?.date ?? item.modified
        return [
          item.type == .folder
            ? style.blue(item.label) : item.label + (item.isFavorite ? " ★" : ""),
          style.dim(item.type.rawValue.utf8.printable), detail.utf8.printable.fitted(to: 40),
          style.dim(time.instant.local), item.guarded.map(style.yellow) ?? "",
          item.type == .folder && count[item.path] != 1 ? style.dim(item.id) : "",
        ]
      })
  }
}

extension Item {
  /// Its path, with a final slash if it is a folder.
  var label: String { "\(path)" + (type == .folder ? "/" : "") }
}
