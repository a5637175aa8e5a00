import CofferKit
import CofferKitTestSupport
import CofferTestSupport

/// One saved value, where a person finds it. Every value is a number that is saved only once: a
/// field holds it as text, and a file has it in its first byte and in its size.
struct Sighting: Hashable, Sendable {
  enum Place: Sendable { case live, trash, ownTrash }

  let value: Int
  let id: String
  var path: ItemPath
  var place: Place
  /// Whether it is in use or offered as a conflict, and not only in the history.
  let isCurrent: Bool
  /// False for a file whose content is not in this store, or is not what was saved.
  let isWhole: Bool
  let isDeviceOnly: Bool
  let fades: Timestamp?

  var asKept: Sighting {
    var kept = self
    kept.place = .ownTrash
    return kept
  }

  private static let contents = (0..<200).map {
    noise($0 + [0, 3000, 9000, 20_000][$0 % 4], seed: $0)
  }

  /// From a few bytes to several blocks.
  ///
  /// - Parameter size: That of another value's content, to look like it.
  static func content(_ value: Int, size: Int? = nil) -> [UInt8] {
    [UInt8(value)] + contents[size.map { $0 % 1000 } ?? value].dropFirst()
  }
}

extension Vault {
  /// All that an export shows. Nothing but what a person can ask for is used.
  func sightings() throws -> [Sighting] {
    var all: [Sighting] = []
    let failures = try Dump(of: self).visit { dumped in
      let item = dumped.item
      var seen: Set<Int> = []
      func see(_ value: Int, in field: String, _ revision: Revision, isWhole: Bool = true) {
        guard seen.insert(value).inserted else { return }
        all.append(
          Sighting(
            value: value, id: item.id, path: item.path,
            place: item.isInOwnTrash ? .ownTrash : item.trashed == nil ? .live : .trash,
            isCurrent: revision.number == dumped.revisions.count || item.conflicts.contains(field),
            isWhole: isWhole, isDeviceOnly: item.isDeviceOnly, fades: item.fades))
      }
      for revision in dumped.revisions.reversed() {
        for field in revision.fields {
          // Notes that were merged have a value on each line.
          for value in (field.value ?? []).split(separator: 10).compactMap({ Int($0.text) }) {
            see(value, in: field.name, revision)
          }
        }
        let files =
          revision.item.attachments.map { ($0, Optional($0)) }
          + [revision.item.content].compactMap { $0.map { ($0, nil) } }
        for (file, attachment) in files where file.size != Sighting.sidecarSize {
          var bytes: [UInt8] = []
          try? dumped.read(revision.number, attachment) { bytes += $0 }
          let value = bytes.first.map(Int.init) ?? file.size % 1000
          see(
            value, in: attachment == nil ? "content" : "attachment \(file.name)", revision,
            isWhole: bytes == Sighting.content(value, size: file.size))
        }
      }
    }
    if let failure = failures.first { throw failure }
    return all
  }

  /// The same vault with every folder open that one of `passwords` opens, and which those were.
  func opening(_ passwords: [String]) throws -> (vault: Vault, opened: [String]) {
    let clock = store.environment.clock as? ManualClock
    let start = clock?.now
    var (vault, opened) = (self, [String]())
    for password in passwords {
      do {
        vault = try vault.proceed(OpenFolders(with: Password(password)))
        opened.append(password)
      } catch let error as CofferError where error.kind == .wrongPassword {}
      // The delay for wrong passwords is no part of a history.
      if let start { clock?.now = start }
    }
    return (vault, opened)
  }
}

extension Item {
  var byID: ItemPath { ItemPath(parsing: Array(id.utf8)) }
  var isInOwnTrash: Bool { keptBecause != nil }
}
