import CofferCommandLine
import CofferDevice
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Argument {
  fileprivate static let browsers = list(
    "BROWSER", Browser.all.map(\.name).alternatives, values: .suggested(Browser.all.map(\.name)),
    mayBeEmpty: true)
}

extension Command {
  static var browser: Command {
    Command(
      "browser", "Fill logins and use passkeys in a browser",
      details: """
        Coffer speaks to the KeePassXC-Browser extension, with which it is not affiliated. Add that \
        to the browser, run 'coffer browser install', press Connect in the extension, and run \
        'coffer browser approve'.
        """,
      subcommands: [
        browserInstall, browserUninstall, browserApprove, browserDeny, browserRequests, browserList,
        browserRevoke,
      ])
  }

  private static var browserInstall: Command {
    let unpacked = Option.list("extension", "ID", "Also let in an unpacked copy in Chromium")
    let force = Option.force("Take the place of KeePassXC without asking")
    return Command(
      "install", "Have browsers use this store",
      details: """
        By default it is for Firefox, Chromium and each other browser that has been run. It asks \
        before it takes KeePassXC's place, and 'coffer browser uninstall' gives that back.
        """,
      arguments: [.browsers], options: [unpacked, force]
    ) { call in
      let extensions = call[unpacked].map(\.printable)
      guard extensions.allSatisfy(Browser.isExtensionID) else {
        throw call.misuse("An extension's id is 32 letters from a to p. See chrome://extensions.")
      }
      let browsers = try call.browsers() ?? Browser.usual
      let (store, host) = (try call.store, try Browser.host)
      try store.requireExisting()
      let taken = try browsers.filter { try $0.registration == .other }
      if !taken.isEmpty && !call[force] {
        let fact =
          "KeePassXC or another program serves the extension in \(taken.map(\.name).joined(separator: ", "))."
        guard Console.canAsk || call[.yes] else {
          throw CofferError(
            .conflict, "\(fact) Nothing was changed; add --force to take its place.")
        }
        try Console.confirm("\(fact) Take its place?", call)
      }
      try Pairings.serve(
        store.folder.absolute(), in: store.environment.stateFolder, files: DiskFiles())
      let done = try change(browsers) {
        try $0.register(host: host, extensions: extensions)
        return true
      }
      try call.report(
        "Installed for \(done.map(\.name).joined(separator: ", ")). Add the KeePassXC-Browser extension, "
          + "press Connect in it, and run 'coffer browser approve'.", json: done.json)
    }
  }

  private static var browserUninstall: Command {
    Command(
      "uninstall", "Stop browsers from using Coffer",
      details: "Pairings stay until they are revoked.", arguments: [.browsers]
    ) { call in
      let done = try change(call.browsers() ?? Browser.all) { try $0.unregister() }
      try call.report(
        done.isEmpty
          ? "No browser was using Coffer."
          : "Uninstalled for \(done.map(\.name).joined(separator: ", ")).", json: done.json)
    }
  }

  private static var browserList: Command {
    Command("list", "List the browsers that are paired", aliases: ["ls", "pairings"]) { call in
      let pairings = try call.store.pairings.all
      if call[.json] {
        return try call.output.json(
          .array(pairings.map { ["id": .string($0.id), "created": "\(Timestamp($0.created))"] }))
      }
      if pairings.isEmpty { Console.say("No browser is paired.") }
      try call.output.table(pairings.map { [$0.id.utf8.printable, $0.created.local] })
    }
  }

  private static var browserRevoke: Command {
    let id = Argument.optional("ID", "The pairing, as 'coffer browser list' names it")
    let all = Option.flag("all", "End every pairing")
    return Command("revoke", "End a pairing, at once", arguments: [id], options: [all]) { call in
      guard call[all] == (call[id] == nil) else { throw call.misuse("Give an ID, or '--all'.") }
      let pairings = try call.store.pairings
      if let id = call[id]?.printable {
        guard try pairings.revoke(id) else {
          throw CofferError(.notFound, "No pairing is called '\(id)'. See 'coffer browser list'.")
        }
      } else {
        try pairings.revokeAll()
      }
      try call.report("Revoked.", json: ["revoked": true])
    }
  }

  /// Tries each browser, and returns those that `step` has changed.
  private static func change(_ browsers: [Browser], by step: (Browser) throws -> Bool) throws
    -> [Browser]
  {
    var failures: [CofferError] = []
    let done = browsers.filter { browser in
      do { return try step(browser) } catch {
        failures.append(CofferError(error))
        return false
      }
    }
    try ExitCode.check(failures, someDone: !done.isEmpty)
    return done
  }
}

extension Call {
  /// Those that are named. Nil if none is.
  fileprivate func browsers() throws -> [Browser]? {
    let names = self[.browsers].map { $0.printable.lowercased() }
    guard Set(names).isSubset(of: Browser.all.map(\.name)) else {
      throw misuse("A browser is \(Browser.all.map(\.name).alternatives).")
    }
    return names.isEmpty ? nil : Browser.all.filter { names.contains($0.name) }
  }
}

extension [Browser] {
  fileprivate var json: JSON {
    .array(map { ["browser": .string($0.name), "manifest": "\($0.manifest)"] })
  }
}
