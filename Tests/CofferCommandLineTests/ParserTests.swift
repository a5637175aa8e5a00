import Testing

@testable import CofferCommandLine

struct ParserTests {
  @Test(arguments: [
    ("add a", "add a nil nil nil nil false"),
    ("new a b --type note -f", "add a b note nil nil true"),
    ("--store s add --url=u=1 --url v=2 a", "add a nil nil s v=2 false"),
    ("add a --store= --offset 7", "add a nil nil  nil false 7"),
    ("add - -- --force", "add - --force nil nil nil false"),
    ("add a --store -x --url=--force", "add a nil nil -x --force false"),
    ("put a b c -rf -o d", "put a+b c true true d"),
    ("put a b -fod --recurse", "put a b true true d"),
    ("put a b -o=d", "put a b false false d"),
    ("trash --json", "trash true"),
    ("trash --store s restore a", "trash restore"),
    ("vault new", "vault new"),
    ("cover", "cover nil"),
    ("--version", "box 1.2\n"),
  ])
  func accepts(line: String, result: String) throws { #expect(try run(line) == result) }

  @Test(arguments: [
    ("ad", "'box' has no command 'ad'. Did you mean 'add'?"),
    ("compl", "'box' has no command 'compl'. Did you mean 'completions'?"),
    ("\u{1b}[2J", #"'box' has no command '\x1b[2J'. Run 'box help' to see them all."#),
    ("help trsh", "'box' has no command 'trsh'. Did you mean 'trash'?"),
    ("trash restor", "'box trash' has no command 'restor'. Did you mean 'restore'?"),
    ("trash hunter2", "'box trash' has no such command. Use 'restore'."),
    (
      "trash -- restore",
      "'box trash' takes no arguments. Run 'box trash --help' to see how it is used."
    ),
    ("vault", "'box vault' needs a command. Add 'new' or 'destroy'."),
    ("add", "'box add' needs PATH. Run 'box add --help' to see how it is used."),
    ("put a b", "'box put' needs --output DIR. Run 'box put --help' to see how it is used."),
    (
      "add a b hunter2",
      "Too many arguments: 'box add' takes PATH [FIELD]. "
        + "Put quotes around one that has spaces, or run 'box add --help'."
    ),
    ("add a --froce", "'box add' has no option '--froce'. Did you mean '--force'?"),
    (
      "add a --password=hunter2",
      "'box add' has no option '--password'. Run 'box add --help' to see its options."
    ),
    ("add a -phunter2", "'box add' has no option '-p'. Run 'box add --help' to see its options."),
    ("--type note add a", "'--type' is not for every command. Put it after the command's name."),
    (
      "trash --json restore a",
      "'box trash restore' has no option '--json'. "
        + "Run 'box trash restore --help' to see its options."
    ),
    ("add a -force", "A long option takes two dashes. Write '--force'."),
    ("add a --force=hunter2", "'--force' takes no value. Write it alone."),
    ("add a --type", "'--type' needs a value. Write '--type TYPE'."),
    ("add a --store --force", "'--store' needs a value. Write '--store DIR'."),
    ("--store a add a --store b", "'--store' is given twice. Give it once."),
    ("add a --type logn", "That is not a choice for '--type'. Did you mean 'login'?"),
    ("completions powershell", "That is not a choice for SHELL. Use 'bash', 'zsh' or 'fish'."),
    ("add a --offset -1", "That is not a number for '--offset'. Give a whole number, 0 or more."),
    ("cover 99999999999999T", "That size is too large for SIZE. Give a smaller one."),
  ])
  func refuses(line: String, message: String) throws { #expect(try run(line) == message) }

  @Test(arguments: [
    ("4096", 4096), ("10M", 10 << 20), ("2GiB", 2 << 30), ("1.5g", 3 << 29), ("1kB", 1000),
  ])
  func readsSizes(text: String, size: Int) throws {
    #expect(try run("cover \(text)") == "cover \(size)")
  }

  @Test(arguments: ["", "M", ".", "1.5", "1.2.3M", "1e9", "nan", "0x10", "1X"])
  func refusesSizes(text: String) throws {
    #expect(
      try run("cover \(text)")
        == "That is not a size for SIZE. Write it like 4096, 10M, 1.5G or 2GiB.")
  }

  @Test func keepsBytesThatAreNotText() throws {
    let text = try captured { try sample.run(bytes(["add"]) + [[0xff]], output: $0) }
    #expect(text == #"add \xff nil nil nil nil false"#)
  }

  @Test func noLineTraps() {
    let words =
      bytes(["", "-", "--", "-=", "--=", "-o", "-rf", "put", "help", "a"]) + [[45, 0xff]]
    for a in words {
      for b in words {
        for c in words {
          var parser = Parser(sample)
          for word in [a, b, c] { try? parser.take(word) }
          _ = try? parser.finish(output: Output(.standardOutput))
          _ = Completion(of: [a, b, c], in: sample)
        }
      }
    }
  }
}
