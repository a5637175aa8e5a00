import CofferSystem

/// What a room says of itself. Each note is the name of an empty file, so it changes in one step.
extension Room {
  /// At the top of the tree, each followed by its value.
  enum Note: String {
    case plan = "plan-"
    case mark = "mark-"
    /// Some file was born after the others, or is not overwritten in place.
    case unmixed = "unmixed-"
  }

  /// In the workshop, until the room has settled.
  enum Flag: String {
    case due, busy
    /// A program that cannot be seen may be in the old tree.
    case visited
  }

  /// Nil unless the store has a room.
  package var plan: RoomPlan? {
    get throws {
      try values(of: .plan).compactMap { value -> RoomPlan? in
        let numbers = value.split(separator: "-").compactMap { UInt32($0) }.map(Int.init)
        return numbers.count == 2 ? RoomPlan(size: numbers[0], spread: numbers[1]) : nil
      }.max()
    }
  }

  package func setPlan(_ plan: RoomPlan) throws {
    try set(.plan, to: "\(plan.size)-\(plan.spread)")
  }

  /// There are several only if one copy of the store was laid over another.
  package var marks: [String] {
    get throws { try values(of: .mark) }
  }

  package func setMark(_ mark: String) throws { try set(.mark, to: mark) }

  package var isUnmixed: Bool {
    get throws { try !values(of: .unmixed).isEmpty }
  }

  /// The value is new each time, so a mixing that is under way does not take it for done.
  package func noteUnmixed() throws { try set(.unmixed, to: Self.randomName()) }

  /// Whether a use of the store was cut short, or is under way.
  package var isUnsettled: Bool {
    get throws { try isChanged || !list(workshop).isEmpty || hasOtherTree || isUnmixed }
  }

  var hasOtherTree: Bool {
    get throws { try [nextTree, oldTree].contains(where: files.exists) }
  }

  func values(of note: Note) throws -> [String] {
    try names(in: ".").filter { $0.starts(with: note.rawValue.utf8) }
      .compactMap { String(validating: $0.dropFirst(note.rawValue.utf8.count), as: UTF8.self) }
  }

  func remove(_ note: Note, _ values: [String]) throws {
    try changing { for value in values { try files.remove(path(of: note, value)) } }
  }

  /// A note keeps its file, so that its birth does not say when it last changed.
  private func set(_ note: Note, to value: String) throws {
    try makeFolders()
    let old = try values(of: note).filter { $0 != value }
    let new = path(of: note, value)
    try changing {
      do {
        if let first = old.first { try files.rename(path(of: note, first), to: new) }
      } catch let error as SystemError where error.isMissing {}
      try makeEmptyFile(new)
      for other in old.dropFirst() { try files.remove(path(of: note, other)) }
      resetTime(of: tree)
    }
    try sync(["."])
  }

  private func path(of note: Note, _ value: String) -> FilePath {
    tree.appending(note.rawValue + value)
  }

  // MARK: Flags

  /// Whether a name in the tree has changed since settling began. The room's own time says so, as a
  /// file would take an inode number that a mere read does not.
  var isChanged: Bool {
    get throws { try files.status(of: top, followingLinks: true)?.modified != Self.fixedTime }
  }

  func noteChange() throws {
    if try !isChanged { try files.setTime(of: top, to: Self.fixedTime.adding(seconds: 86_400)) }
  }

  func raise(_ flag: Flag) throws { try makeEmptyFile(path(of: flag)) }
  func lower(_ flag: Flag) throws { try files.remove(path(of: flag)) }
  func isRaised(_ flag: Flag) throws -> Bool { try files.exists(path(of: flag)) }
  func path(of flag: Flag) -> FilePath { workshop.appending(flag.rawValue) }

  private func makeEmptyFile(_ path: FilePath) throws {
    guard try !files.exists(path) else { return }
    let file = try files.draft(path)
    try file.finish(time: Self.fixedTime)
    do { try file.name(replacing: false) } catch let error as SystemError where error.isTaken {
      return
    }
    if path.parent != workshop { try file.sync() }
  }
}
