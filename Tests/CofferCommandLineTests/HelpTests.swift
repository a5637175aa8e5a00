import Foundation
import Testing

@testable import CofferCommandLine

struct HelpTests {
  @Test(arguments: ["", "help", "--help", "-h"])
  func overview(line: String) throws {
    #expect(
      try run(line) == """
        Keep things.

        Usage: box COMMAND [ARGUMENTS] [OPTIONS]

        It keeps them well.

        Items:
          add          Add an item
          put          Put files

        Care:
          trash        List the trash
          vault        Manage vaults
          cover        Set the cover

        Help:
          help         Explain a command
          completions  Print the completion script for a shell
          manual       Print the manual page

        Options for every command:
              --store DIR  The store to use
          -h, --help       Show help
              --version    Show the version

        Run 'box help COMMAND' for more about a command.

        """)
  }

  @Test(arguments: ["help add", "-h add", "add --bad a b c --help", "add --type -h"])
  func command(line: String) throws {
    #expect(
      try run(line) == #"""
        Add an item.

        Usage: box add PATH [FIELD] [OPTIONS]

        The secret is asked for, or read from a pipe.

          .as it \ stands, café

        Arguments:
          PATH   The item
          FIELD  The field

        Options:
              --type TYPE  The kind of item: login or note
              --url URL    A site's address (may be repeated)
          -f, --force      Replace what is there
              --offset N   Where to start

        Examples:
          box add 'Work/Git Hub'

        Run 'box help' for the options that every command takes.

        """#)
  }

  @Test func subcommands() throws {
    #expect(
      try run("trash -h").contains("Usage: box trash [OPTIONS]\n       box trash restore PATH"))
    #expect(try run("help trash restore").hasPrefix("Bring back.\n"))
  }

  @Test(arguments: [30, 45, 60])
  func wraps(width: Int) {
    let root = Place(rootOf: sample)
    for place in [root] + root.descendants where place.names != ["completions"] {
      let text = Help(place: place, width: width, style: Style(isOn: true)).text
      #expect(text.components(separatedBy: "\n").allSatisfy { $0.columns <= width })
    }
  }

  @Test func manual() throws {
    let page = try run("manual")
    #expect(page.hasPrefix(".TH BOX 1 \"\" \"box 1.2\" \"User Commands\"\n"))
    #expect(page.contains(".SS \"box trash restore PATH\"\nBring back.\n"))
    #expect(page.contains(#"  .as it \e stands, caf\[u00E9]"#))
    #expect(page.contains(#"\fB\-o, \-\-output DIR\fR"#))
    #expect(page.hasSuffix(".SH \"EXIT STATUS\"\n.TP\n\\fB0\\fR\nDone.\n"))
  }

  @Test(arguments: [
    ("", "words add put trash vault cover help completions manual"),
    ("--store ", "folders"),
    ("--store s vault ", "words new destroy"),
    ("add ", "words"),
    ("add a ", "words username"),
    ("add -f --url u --", "words --type --url --offset --store --help --version"),
    ("add --type ", "words login note"),
    ("add --type=n", "words login note"),
    ("put a b ", "files"),
    ("put -ro ", "folders"),
    ("put -- -", "files"),
    ("help trash ", "words restore"),
    ("nonsense ", "words"),
  ])
  func completes(line: String, expected: String) throws {
    let lines = try run("__complete " + line).split(separator: "\n")
    #expect(lines.map { $0.prefix { $0 != "\t" } }.joined(separator: " ") == expected)
  }
}
