import CofferModel
import CofferSystem

/// Which rows of a table are folders, and which folder each of the others is in.
struct RowFolders {
  private let columns: CSVColumns
  /// Whether each path starts with the group that stands for the database, as in KeePassXC.
  private var hasRoot = false
  /// Buttercup's, by their ids.
  private var groups: [String: (name: String, parent: String)] = [:]
  /// Password XP has a line for a folder, and then the rows in it.
  private var current: [String] = []

  init(_ columns: CSVColumns, rows: some Sequence<[String]>) {
    self.columns = columns
    if columns.dialect == .keePassXC, let index = columns.index(of: .folder) {
      let tops = Set(rows.lazy.filter { $0.count > index }.map { $0[index].prefix { $0 != "/" } })
      hasRoot = tops.count == 1 && (columns.index(headed: "icon") != nil || tops == ["Root"])
    } else if columns.dialect == .buttercup {
      for row in rows where cell(.type, of: row) == "group" {
        groups[cell("groupid", of: row)] = (
          cell("groupname", of: row), cell("groupparent", of: row)
        )
      }
    }
  }

  /// The folder that a row stands for. Nil if it is an item.
  mutating func folder(being row: [String]) -> [String]? {
    var title: String { cell(.title, of: row) }
    var count: Int { row.count { !$0.isEmpty } }
    switch columns.dialect {
    case .buttercup: return cell(.type, of: row) == "group" ? path(of: row) : nil
    case .lastPass:
      return cell(.url, of: row) == "http://group" && holdsNothing(row) ? path(of: row) : nil
    case .passwordXP:
      guard count == 1, title == ">>>" || title.hasPrefix("[") && title.hasSuffix("]") else {
        return nil
      }
      current =
        title == ">>>" ? [] : columns.dialect.folderNames(in: "\(title.dropFirst().dropLast())")
      return current
    case .nordPass where !columns.has(.type):
      return count == 1 && !title.isEmpty ? title.folderNames() : nil
    case _ where !columns.has(.type): return nil
    default:
      let isFolder = ["folder", "group"].contains(cell(.type, of: row).slug)
      return isFolder && holdsNothing(row) && cell(.url, of: row).isEmpty
        ? path(of: row) + title.folderNames() : nil
    }
  }

  /// Puts an item into its row's folder.
  func place(_ record: inout ImportedRecord, from row: [String]) {
    record.folder = path(of: row)
    if columns.dialect == .keePassXC, record.folder.first == "Recycle Bin" {
      (record.folder, record.isTrashed) = ([], true)
    } else if columns.dialect == .passwordSafe {
      // Dots part the groups, and one in the title is written as a chevron.
      record.folder = record.title.folderNames(separator: ".")
      record.title = record.folder.popLast()?.replacing("»", with: ".") ?? ""
    }
  }

  private func path(of row: [String]) -> [String] {
    switch columns.dialect {
    case .passwordXP: return current
    case .buttercup:
      // The bound ends a cycle.
      let chain = sequence(state: cell("groupid", of: row)) { id in
        groups[id].map { group in
          id = group.parent
          return group.name
        }
      }
      return Array(chain.prefix(min(groups.count, 100))).reversed()
    default:
      return Array(
        columns.dialect.folderNames(in: cell(.folder, of: row)).dropFirst(hasRoot ? 1 : 0))
    }
  }

  /// Whether nothing would be lost if the row became a folder.
  private func holdsNothing(_ row: [String]) -> Bool {
    zip(columns.all, row).allSatisfy { column, cell in
      cell.isEmpty || column.isIgnored
        || ![nil, .username, .password, .notes, .otp].contains(column.role)
    }
  }

  private func cell(_ role: ColumnRole, of row: [String]) -> String {
    columns.index(of: role).flatMap { row.dropFirst($0).first } ?? ""
  }

  private func cell(_ heading: String, of row: [String]) -> String {
    columns.index(headed: heading).flatMap { row.dropFirst($0).first } ?? ""
  }
}
