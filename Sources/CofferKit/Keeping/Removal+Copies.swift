import CofferCatalog

extension Removal {
  /// Whoever takes something from the other devices should know that those keep it for a while.
  func tellOfCopies(in vault: Vault) throws {
    let (hasRemotes, hasMirrors) = try vault.catalog.read {
      (!$0.shared.remotes.isEmpty, try !$0.shared.shares.isEmpty)
    }
    if hasMirrors {
      vault.monitor.tell("A mirror that has held it keeps it until it is next in step.")
    }
    guard hasRemotes else { return }
    vault.monitor.tell(
      Message(
        "Each other device keeps a copy in its own trash for 30 days"
          + (self == .locked ? ", or until the folder is opened there." : "."),
        remedy: .emptyOtherTrash))
  }
}

extension Message {
  package static func leftOut(locked folder: ItemPath, isTrashed: Bool = false) -> Message {
    Message(
      "The locked folder '\(folder)' was left out.",
      remedy: isTrashed ? .includeTrashedFolder : .includeFolder)
  }
}
