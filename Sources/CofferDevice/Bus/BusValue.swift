import CofferSystem

/// What a D-Bus message carries, as far as Coffer reads it. A variant stands for its content.
package enum BusValue {
  /// A string or an object's path.
  case text(String)
  case number(UInt32)
  case flag(Bool)
  case file(Descriptor)
  /// A message's arguments, an array, a structure, or an entry of a dictionary.
  case list([BusValue])
  case other

  package var text: String? { if case .text(let text) = self { text } else { nil } }
  package var number: UInt32? { if case .number(let number) = self { number } else { nil } }
  package var flag: Bool? { if case .flag(let flag) = self { flag } else { nil } }
  package var file: Descriptor? { if case .file(let file) = self { file } else { nil } }
  package var list: [BusValue] { if case .list(let list) = self { list } else { [] } }

  package subscript(index: Int) -> BusValue { list.dropFirst(index).first ?? .other }
  package subscript(key: String) -> BusValue { list.first { $0[0].text == key }?[1] ?? .other }
}

package struct BusSignal {
  package let path: String
  /// The interface, a dot and the member.
  package let name: String
  package let values: BusValue

  /// Whether it says that `service` has started, ended or been replaced.
  package func changesOwner(of service: String) -> Bool {
    name == "\(Bus.driver).NameOwnerChanged" && values[0].text == service
  }
}

package struct BusError: Error, CustomStringConvertible {
  /// As it reads inside a sentence, and safe to print.
  package let description: String
  /// The error's name on the bus, if it has one.
  package let name: String?

  init(_ reason: String, name: String? = nil) {
    description = Array(reason.utf8).printable
    self.name = name
  }
}
