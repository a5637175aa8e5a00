import CofferSystem
import Foundation

@testable import CofferCommandLine

extension Option {
  static let store = value("store", "DIR", "The store to use", values: .folder)
  static let json = flag("json", "Print JSON")
  static let recursive = flag("recursive", short: "r", "Include folders", aliases: ["recurse"])
  static let force = flag("force", short: "f", "Replace what is there")
  static let url = list("url", "URL", "A site's address")
  static let type = value("type", "TYPE", "The kind of item", values: .choices(["login", "note"]))
  static let offset = value("offset", "N", "Where to start")
  static let out = required("output", short: "o", "DIR", "Where to write", values: .folder)
}

extension Argument {
  static let path = required("PATH", "The item")
  static let field = optional("FIELD", "The field", values: .suggested(["username"]))
  static let files = list("FILE", "What to put", values: .file)
  static let size = optional("SIZE", "How much")
}

/// A program whose commands print what they were given.
let sample = Program(
  "box", "Keep things", version: "1.2", details: "It keeps them well.", options: [.store],
  groups: [
    CommandGroup(
      "Items",
      [
        Command(
          "add", "Add an item",
          details: "The secret is asked for,\nor read from a pipe.\n\n  .as it \\ stands, café",
          aliases: ["new"], arguments: [.path, .field], options: [.type, .url, .force, .offset],
          examples: ["box add 'Work/Git Hub'"]
        ) { call in
          let path = call[.path]
          let field = call[.field]
          try call.print(path, field, call[.type], call[.store], call[.url].last, call[.force])
          if let offset = try call.number(.offset) { try call.output.write(" \(offset)") }
        },
        Command(
          "put", "Put files", arguments: [.files, .path], options: [.recursive, .force, .out]
        ) { try $0.print($0[.files], $0[.path], $0[.recursive], $0[.force], $0[.out]) },
      ]),
    CommandGroup(
      "Care",
      [
        Command(
          "trash", "List the trash", options: [.json],
          subcommands: [Command("restore", "Bring back", arguments: [.path]) { try $0.print() }]
        ) { try $0.print($0[.json]) },
        Command(
          "vault", "Manage vaults",
          subcommands: [
            Command("new", "Make one") { try $0.print() }, Command("destroy", "End one"),
          ]
        ),
        Command("cover", "Set the cover", arguments: [.size]) { try $0.print($0.size(.size)) },
      ]),
  ],
  sections: [ManualSection("Exit status", entries: ["0": "Done."])])

extension Call {
  fileprivate func print(_ values: Any?...) throws {
    let words = values.map { value in
      switch value {
      case let bytes as [UInt8]: bytes.printable
      case let list as [[UInt8]]: list.map(\.printable).joined(separator: "+")
      default: value.map { "\($0)" } ?? "nil"
      }
    }
    try output.write((place.names + words).joined(separator: " "))
  }
}

func bytes(_ words: [String]) -> [[UInt8]] { words.map { Array($0.utf8) } }

/// What `body` writes, which must fit in a pipe or two.
func captured(_ body: (Output) throws -> Void) throws -> String {
  let cat = try Subprocess(bytes(["cat"]), input: .pipe, output: .pipe)
  if let input = cat.input {
    let output = Output(input)
    try body(output)
    try output.flush()
  }
  cat.input = nil
  return try cat.text()
}

/// What the sample program prints for a line, or the message of its usage error.
func run(_ line: String) throws -> String {
  do {
    let words = line.isEmpty ? [] : line.components(separatedBy: " ")
    return try captured { try sample.run(bytes(words), output: $0) }
  } catch let error as UsageError {
    return error.description
  }
}

extension Subprocess {
  func text() throws -> String {
    let bytes = try output?.readAll(limit: 1 << 20) ?? []
    _ = try wait()
    return String(decoding: bytes, as: UTF8.self)
  }
}
