/// What `/proc` says of a process. The process chooses its own name, so that is a hint and no proof.
package struct RunningProcess: Sendable {
  package let id: Int
  /// At most 15 bytes.
  package let name: [UInt8]
  /// Its process group. A shell gives each command line its own.
  package let group: Int
  private let parentID: Int

  /// Nil if it has ended, or is out of sight.
  package init?(_ id: Int) {
    // The line is "id (name) state parent group …", and a name may hold anything.
    guard let line = Self.read("stat", of: id), let start = line.firstIndex(of: UInt8(ascii: "(")),
      let end = line.lastIndex(of: UInt8(ascii: ")")), start < end,
      case let fields = line[end...].split(separator: UInt8(ascii: " ")), fields.count > 3,
      let parentID = Int(fields[2].printable), let group = Int(fields[3].printable)
    else { return nil }
    (self.id, name, self.group, self.parentID) = (
      id, Array(line[(start + 1)..<end]), group, parentID
    )
  }

  package var parent: RunningProcess? { RunningProcess(parentID) }

  /// Its environment as it started, each variable as `NAME=value`. Nil if it forbids a look.
  package var environment: [[UInt8]]? {
    Self.read("environ", of: id)?.split(separator: 0).map { [UInt8]($0) }
  }

  private static func read(_ file: String, of id: Int) -> [UInt8]? {
    try? Descriptor(reading: FilePath("/proc/\(id)/\(file)")).readAll(limit: 4 << 20)
  }
}
