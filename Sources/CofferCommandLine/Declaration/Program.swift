/// A program made of commands. It gains `help`, `completions`, `manual`, `--help` and `--version`.
package struct Program: Sendable {
  let version: String
  let groups: [CommandGroup]
  let sections: [ManualSection]
  /// The options that every command takes.
  let globals: [Option]
  /// The program as the command above all others.
  let root: Command
  let supplier: Supplier

  /// Gives the names of a kind with which a word may go on. The call has only the options so far.
  package typealias Supplier = @Sendable (_ kind: String, _ typed: [UInt8], Call) throws -> [String]

  var name: String { root.name }
}
