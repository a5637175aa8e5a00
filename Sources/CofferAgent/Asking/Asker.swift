import CofferSystem

/// Who wants something of the person, as a dialog names them.
package struct Asker: Codable, Sendable {
  /// What is behind a request, which decides whether it may follow a cancelled one.
  package enum Occasion: String, Codable, Sendable {
    /// A click or a key press.
    case person
    /// A program's need, which may come many times over.
    case program
    /// The end of work that a program has begun, as when git reports how a login fared.
    case followUp
  }

  /// They only pass a command on, so their names would tell the person nothing.
  private static let goBetweens = ["sh", "dash", "bash", "zsh", "fish", "env", "systemd", "init"]

  let occasion: Occasion
  /// The process group, which all that one command line starts have in common.
  let job: Int
  private let name: String
  private let wish: String

  /// - Parameter wish: What follows "wants to".
  package init(named name: String, wantsTo wish: String, on occasion: Occasion) {
    (self.name, self.wish, self.occasion, job) = (Pinentry.name(name.utf8), wish, occasion, 0)
  }

  /// Names a process, and the program that started it.
  package init(_ process: RunningProcess?, wantsTo wish: String, on occasion: Occasion) {
    let line = process.map { Array(sequence(first: $0, next: \.parent).prefix(16)) } ?? []
    let telling = line.filter {
      !Self.goBetweens.contains($0.name.printable) && !$0.name.starts(with: "git-remote-".utf8)
    }
    if let first = telling.first ?? line.first {
      let starter = telling.first { $0.name != first.name }
      let origin = starter.map { ", started by \(Pinentry.name($0.name))" } ?? ""
      name = "\(Pinentry.name(first.name)) (process \(first.id)\(origin))"
    } else {
      name = "A program"
    }
    (self.wish, self.occasion, job) = (wish, occasion, process?.group ?? 0)
  }

  var sentence: String { "\(name) wants to \(wish)." }
}
