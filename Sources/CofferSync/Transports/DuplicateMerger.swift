import CofferBlocks
import CofferModel
import CofferSystem

/// Makes each of a remote's paths lead to one thing again, on storage that allows equal names.
///
/// rclone lists the files of two folders of one name, but looks for a path in only one of them.
/// `rclone dedupe` moves them together. Of two files of one name, it deletes one only if their
/// hashes are equal. Otherwise it numbers both, which makes them copies in conflict: sync checks
/// each, and sends the block again under its own name.
struct DuplicateMerger {
  /// Another device may make duplicates while these are merged.
  private static let rounds = 4

  let rclone: Rclone

  /// Lists the remote, once there are no duplicates among Coffer's files and folders.
  func settledListing() throws -> RcloneListing {
    let listing = try list()
    guard listing.duplicates.contains(where: RcloneListing.isCoffers) else { return listing }
    return try MergeLock(rclone: rclone).holding {
      var failure: Rclone.Failure?
      for round in 0...Self.rounds {
        let listing = try list()
        guard listing.duplicates.contains(where: RcloneListing.isCoffers) else { return listing }
        if round < Self.rounds { failure = try merge(listing.duplicates) }
      }
      throw failure?.error ?? unmerged
    }
  }

  /// Merges the remote's own folder with any of the same name. The folders above it are the
  /// person's, and are only checked. Returns whether there was anything to merge.
  func mergePlace() throws -> Bool {
    let path = rclone.place.drop { $0 != ":" }.dropFirst()
    let names = path.split(separator: "/")
    for (index, name) in names.enumerated() {
      let parent = String(rclone.place[..<name.startIndex])
      let duplicates = try rclone.list(parent, depth: 1).duplicates
      guard duplicates.contains("\(name)/") else { continue }
      guard index == names.count - 1 else {
        throw CofferError(
          .conflict,
          "There are several folders named \((parent + name).utf8.printable), so another device may not find \(rclone.name). Move their contents into one and delete the others, then try again."
        )
      }
      let failure = try dedupe(parent, depth: 1, sparing: duplicates.subtracting(["\(name)/"]))
      guard try !rclone.list(parent, depth: 1).duplicates.contains("\(name)/") else {
        throw failure?.error ?? unmerged
      }
      return true
    }
    return false
  }

  private var unmerged: CofferError {
    CofferError(
      .failed,
      "\(rclone.name) has files or folders with equal names, and they could not be merged.",
      remedy: .mergeDuplicates)
  }

  private func list() throws -> RcloneListing {
    try rclone.list(rclone.place, depth: RcloneListing.wholeDepth)
  }

  /// Goes over the top of the remote and then `blocks`, and stays out of other folders.
  private func merge(_ duplicates: Set<String>) throws -> Rclone.Failure? {
    let top = duplicates.filter { !$0.dropLast().contains("/") }
    let blocks = duplicates.subtracting(top).filter { $0.hasPrefix(Heap.folderName + "/") }
    let levels = [(rclone.place, 1, top), (rclone.place(of: Heap.folderName), 2, blocks)]
    for (folder, depth, paths) in levels where paths.contains(where: RcloneListing.isCoffers) {
      let others = paths.filter { !RcloneListing.isCoffers($0) }
      let failure = try dedupe(folder, depth: depth, sparing: others)
      // Sparing a file counts as an error for rclone.
      if failure != nil && others.isEmpty { return failure }
    }
    return nil
  }

  /// rclone 1.60 ignores filters here, so what is not Coffer's has to be spared in other ways.
  ///
  /// - Parameter others: The duplicates within reach that are not Coffer's.
  private func dedupe(_ folder: String, depth: Int, sparing others: Set<String>) throws
    -> Rclone.Failure?
  {
    if let other = others.filter({ $0.hasSuffix("/") }).min() {
      throw CofferError(
        .conflict,
        "\(rclone.name) has folders with equal names, and merging them would also merge the folders named '\(other.dropLast().utf8.printable)' beside them. Give those different names, then try again."
      )
    }
    let mode =
      others.isEmpty ? ["--dedupe-mode=rename"] : ["--dedupe-mode=skip", "--max-delete=0"]
    return try rclone.attempt(
      ["dedupe", "--by-hash=false", "--max-depth=\(depth)", "--fast-list=\(depth > 1)"] + mode,
      [folder]
    ).failure
  }
}
