import CofferAgent
import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var put: Command {
    let sources = Argument.list("FILE", "Files and folders, or - for standard input", values: .file)
    let to = Option.value("to", "FOLDER", "The folder in the vault; the top by default")
    let name = Option.value("name", "NAME", "The name to store one file or standard input under")
    let move = Option.flag("move", "Delete each original once its copy has been read back")
    let force = Option.force("Replace files that differ; the old content stays in the history")
    return Command(
      "put", "Store files and folders",
      details: """
        Names, dates and the tree are kept. A file that is there already with the same bytes is \
        skipped, so a run that was cut short can be made again. Symbolic links inside folders are \
        named and left out.

        Pictures get what their sidecars say. Of a Google Takeout, a picture that is in albums too \
        is stored once.
        """,
      arguments: [sources], options: [to, name, move, force, .fade, .deviceOnly],
      examples: [
        "coffer put ~/Pictures/Holiday --to Photos", "pg_dump shop | coffer put - --name shop.sql",
      ]
    ) { call in
      let paths = call[sources].map(FilePath.init(bytes:))
      let folder = ItemPath(parsing: call[to] ?? [])
      let target = call[name].map { ItemPath(names: folder.names + ItemPath(parsing: $0).names) }
      guard paths.count == 1 || (target == nil && !paths.contains("-")) else {
        throw call.misuse("'--name' and '-' go with one FILE only.")
      }
      guard target?.names.count != folder.names.count else {
        throw call.misuse("'--name' is empty.")
      }
      let keeping = try call.keeping() ?? .usual
      let outcome: Outcome
      if try paths[0] == "-"
        || target != nil && DiskFiles().status(of: paths[0], followingLinks: true)?.kind == .other
      {
        guard let target else {
          throw call.misuse("Standard input needs a name: add '--name NAME'.")
        }
        guard !call[move] else { throw call.misuse("'--move' needs a file, not a stream.") }
        let input = paths[0] == "-" ? .standardInput : try Descriptor(reading: paths[0])
        input.widenPipe()
        outcome = try call.openVaultToFill().showing(input.isTerminal ? nil : "Storing") { vault in
          try LockWatch.streaming(through: input, with: vault, of: call.store) {
            try vault.perform(
              PutStream(at: target, keeping: keeping, ifTaken: call[force] ? .replace : .refuse)
            ) {
              try input.read(into: &$0, $1, until: LockWatch.stop)
            }
          }
        }
      } else {
        call.adviseOnTakeouts(among: paths)
        var request = PutFiles(
          paths.map { .init($0, title: target?.names.last) }, in: target?.parent ?? folder,
          keeping: keeping, moving: call[move], replacing: call[force])
        if call.hasPasswordSource { request.listed = EarlyListing(of: paths, in: DiskFiles()) }
        outcome = try call.mindingRoom(of: call.openVaultToFill()) { vault in
          try vault.showing("Storing") { try $0.perform(request) }
        }
      }
      defer { if outcome.done > 0 { keeping.explain(count: outcome.done) } }
      try call.report(outcome, as: "stored")
    }
  }

  static var cat: Command {
    let offset = Option.value("offset", "N", "Start at byte N")
    let length = Option.value("length", "N", "Print at most N bytes")
    let attachment = Option.value("attachment", "NAME", "Print one of the item's attachments")
    return Command(
      "cat", "Print a file's bytes", arguments: [.path], options: [offset, length, attachment],
      examples: ["coffer cat Films/wedding.mp4 | mpv -"]
    ) { call in
      let start = try call.size(offset) ?? 0
      let range = start..<start + min(try call.size(length) ?? .max, .max - start)
      call.output.descriptor.widenPipe()
      // Where the bytes go to the terminal or to a pager, a bar would be drawn over them.
      let isQuiet = try call.output.descriptor.status().kind != .file
      try call.openVault().showing(isQuiet ? nil : "Reading") { vault in
        let request = ReadFile(call.path, attachment: call[attachment].map(Name.init), range: range)
        try LockWatch.streaming(through: call.output.descriptor, with: vault, of: call.store) {
          try call.output.writeContent { try vault.perform(request, to: $0) }
          try call.output.flush()
        }
      }
    }
  }

  static var extract: Command {
    let folder = Option.value(
      "output", short: "o", "DIR", "The folder to write into; this one by default", values: .folder)
    let force = Option.force("Overwrite files that differ")
    let paths = Argument.list(
      "PATH", "Paths or ids of files and folders", values: Names.item.values)
    let withoutLocation = Option.flag(
      "without-location", "Write copies that do not say where they were taken")
    return Command(
      "extract", "Write files and folders to disk",
      details: """
        It writes DIR/<last part of PATH>; the path / writes everything. An item's attachments go in \
        a folder of its name. Each file has mode 0600, and appears whole or not at all. Of several \
        with one name, the later ones get numbers. With --without-location, pictures and films are \
        written as copies for giving away, and their sidecars are left out.
        """,
      arguments: [paths], options: [folder, withoutLocation, force],
      examples: [
        "coffer extract Photos/Holiday -o ~/Desktop", "coffer extract Lake.jpg --without-location",
      ]
    ) { call in
      guard call[folder] != [], !call[paths].contains([]) else {
        throw call.misuse("PATH and DIR cannot be empty.")
      }
      let outcome = try call.openVault().showing("Extracting") { vault in
        try vault.perform(
          Extract(
            call[paths].map { ItemPath(parsing: $0) },
            into: call[folder].map(FilePath.init(bytes:)) ?? ".",
            ifTaken: call[force] ? .replace : .refuse, withoutLocation: call[withoutLocation])
        )
      }
      let others = outcome.done + outcome.identical - outcome.withoutLocation
      if call[withoutLocation], others > 0 {
        Console.say(
          "Written unchanged, being neither picture nor film: \(Human.count(others, "file")).")
      }
      try call.report(outcome, as: "extracted")
    }
  }

  static var thumbnails: Command {
    let again = Option.flag("again", "Include the files that could not be decoded before")
    let text = Option.flag("text", "Fail if the package that reads text is not installed")
    return Command(
      "thumbnails", "Make the thumbnails that are missing, and read text for searches",
      details: """
        'put' reads the size and date of each picture and film, and makes its thumbnail. This does \
        so for the files that were stored without them. If coffer-text is installed, it then reads \
        the text in pictures and PDFs. An unlocked vault does all of this by itself.
        """,
      options: [again, text]
    ) { call in
      let vault = try call.openVault()
      var outcome = try vault.showing("Making thumbnails") {
        try $0.perform(MakeThumbnails(again: call[again]))
      }
      try vault.perform(ApplySidecars())
      let read = try vault.showing("Reading text") {
        try $0.perform(ReadTexts(isRequired: call[text]))
      }
      let errors =
        outcome.failures.map { $0.error.introduced(by: "'\($0.subject)' has no thumbnail.") }
        + read.failures.map { $0.error.introduced(by: "The text of '\($0.subject)' was not read.") }
      outcome.failures += read.failures
      let verdict = Result { try ExitCode.check(errors, someDone: outcome.done + read.done > 0) }
      try call.report(
        "\(Human.count(outcome.done, "thumbnail")) made."
          + (read.done > 0 ? " Text found in \(Human.count(read.done, "file"))." : ""),
        json: [
          "made": .int(outcome.done), "withText": .int(read.done), "failed": outcome.failuresJSON,
        ])
      try verdict.get()
    }
  }
}

extension Call {
  /// Names each failure, and then sums up.
  func report(_ outcome: Outcome, as verb: String) throws {
    let someDone = outcome.done + outcome.identical > 0
    let verdict = Result { try ExitCode.check(outcome.failures.map(\.error), someDone: someDone) }
    let size = outcome.done == 0 ? "" : " (\(Human.size(outcome.bytes)))"
    var parts = ["\(Human.count(outcome.done, "file")) \(verb)\(size)"]
    if outcome.identical > 0 { parts.append("\(Human.number(outcome.identical)) there already") }
    if outcome.withoutLocation > 0 {
      parts.append("\(Human.number(outcome.withoutLocation)) without location")
    }
    if outcome.removed > 0 { parts.append("\(Human.count(outcome.removed, "original")) deleted") }
    if !outcome.failures.isEmpty { parts.append("\(Human.number(outcome.failures.count)) failed") }
    if self[.json] || someDone || outcome.failures.isEmpty {
      var members: [(String, JSON)] = [
        (verb, .int(outcome.done)), ("bytes", .int(outcome.bytes)),
        ("identical", .int(outcome.identical)), ("removed", .int(outcome.removed)),
        ("failed", outcome.failuresJSON),
      ]
      var lines = [parts.joined(separator: ", ") + "."]
      if let sidecars = outcome.sidecars {
        members.append(("sidecars", sidecars.json))
        lines += sidecars.sentences
      }
      try report(lines.joined(separator: "\n"), json: .object(members))
    }
    try verdict.get()
  }
}

extension Outcome {
  fileprivate var failuresJSON: JSON {
    .array(failures.map { ["path": .string($0.subject), "error": .string($0.error.forCommand)] })
  }
}
