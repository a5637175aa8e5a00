import CofferSystem

/// Emphasis and colour, which leave text alone where they are not wanted.
package struct Style: Sendable {
  package let isOn: Bool

  package init(isOn: Bool) { self.isOn = isOn }

  /// On for a terminal, unless it is dumb or `NO_COLOR` is set.
  package init(for descriptor: Descriptor) {
    self.init(isOn: descriptor.takesEscapeCodes && CurrentProcess.variable("NO_COLOR") == nil)
  }

  package func bold(_ text: String) -> String { apply(1, to: text) }
  package func dim(_ text: String) -> String { apply(2, to: text) }
  package func red(_ text: String) -> String { apply(31, to: text) }
  package func yellow(_ text: String) -> String { apply(33, to: text) }
  package func blue(_ text: String) -> String { apply(34, to: text) }
  /// Whatever the terminal's own colours are.
  package func whiteOnBlack(_ text: String) -> String { apply("97;40", to: text) }

  private func apply(_ code: some CustomStringConvertible, to text: String) -> String {
    isOn && !text.isEmpty ? "\u{1b}[\(code)m\(text)\u{1b}[0m" : text
  }
}

extension Descriptor {
  var takesEscapeCodes: Bool {
    isTerminal && CurrentProcess.variable("TERM") != Array("dumb".utf8)
  }
}
