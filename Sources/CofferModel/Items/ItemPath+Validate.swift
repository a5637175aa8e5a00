extension ItemPath {
  /// Throws unless something new may have this path.
  package func validate() throws {
    let problem =
      if names.isEmpty || isFolderOnly {
        "The path has no title. End it with a name, such as Work/GitHub."
      } else if names.contains(where: { $0.bytes.isEmpty }) {
        "The path '\(self)' has two slashes in a row. Write \\/ for a slash that is part of a title."
      } else if names.contains(where: {
        (1...2).contains($0.bytes.count) && $0.bytes.allSatisfy { $0 == UInt8(ascii: ".") }
      }) {
        "'.' and '..' cannot be titles. Write the path from the top of the vault."
      } else if names.contains(where: { $0.bytes.count > Self.titleLimit }) {
        "A title may have at most \(Self.titleLimit) bytes. Choose a shorter one."
      } else if names.count > Self.depthLimit {
        "Folders may be nested at most \(Self.depthLimit) deep. Choose a shorter path."
      } else { String?.none }
    if let problem { throw CofferError(.invalid, problem) }
  }
}
