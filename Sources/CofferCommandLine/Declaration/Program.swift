/// A program made of commands. It gains `help`, `completions`, `manual`, `--help` and `--version`.
package struct Program: Sendable {
  let version: String
  let groups: [CommandGroup]
  let sections: [ManualSection]
  /// The options that every command takes.
  let globals: [Option]
  /// The program as the command above all others.
  let root: Command

  var name: String { root.name }
}
