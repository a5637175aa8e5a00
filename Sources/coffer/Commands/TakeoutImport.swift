import CofferAgent
import CofferCommandLine
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

/// What `import` and `put` do about a Google Takeout.
extension Call {
  /// Throws if only some of them are one's parts.
  func isTakeout(_ paths: [FilePath]) throws -> Bool {
    guard paths.contains(where: { Self.file(at: $0)?.holdsTakeoutPictures == true }) else {
      return false
    }
    for path in paths {
      let file = Self.file(at: path)
      // The import names one that is missing, or cut short.
      guard let file, file.folder == nil, !file.isPartOfTakeout,
        !file.isZip || !file.entries.isEmpty
      else { continue }
      throw misuse("\(path) is no part of the Takeout. Import it by itself.")
    }
    return true
  }

  func importTakeout(_ paths: [FilePath], into folder: ItemPath, isDryRun: Bool) throws {
    guard !isDryRun else {
      throw misuse(
        "A Takeout has no '--dry-run'. To try it, import it into a new folder with '--to'.")
    }
    let outcome = try mindingRoom(of: openVaultToFill()) { vault in
      try vault.showing("Importing") { try $0.perform(ImportTakeout(paths, into: folder)) }
    }
    try report(outcome, as: "imported")
  }

  func adviseOnTakeouts(among paths: [FilePath]) {
    let zips = paths.filter { FileName.hasEnding(Name($0.name), "zip") }
    guard
      let takeout = zips.first(where: { path in
        Self.file(at: path).map { $0.folder == nil && $0.holdsTakeoutPictures } ?? false
      })
    else { return }
    Console.say(
      "\(takeout) is from Google Takeout, and is stored as one file. To get its pictures and albums, give all of that Takeout's archives to 'coffer import'."
    )
  }

  /// Nil for a pipe, which can be read only once.
  private static func file(at path: FilePath) -> ImportFile? {
    let kind = path == "-" ? nil : (try? DiskFiles().status(of: path, followingLinks: true))?.kind
    guard kind == .file || kind == .folder else { return nil }
    return try? ImportFile(at: path, until: Console.stop)
  }
}
