import CofferSystem

/// One thing to set on an item. Fields that no change names are left as they are.
public struct Change: Codable, Sendable {
  package enum Action: Codable, Sendable {
    /// A nil field is the item's main one; a nil value removes it.
    case set(field: String?, value: [UInt8]?)
    case setUnchecked(field: String?, value: [UInt8])
    case kind(FieldKind, field: String)
    case url(String, isPresent: Bool)
    case tag(String, isPresent: Bool)
    case picture(PictureChange)
    case attach(FilePath)
    case detach(Name)
  }

  /// The most bytes in a sealed field. Anything larger belongs in a file.
  package static let valueLimit = 16 << 20
  /// The most bytes in a tag, or in a field's name.
  package static let nameLimit = 255

  package let action: Action

  package init(_ action: Action) { self.action = action }

  /// Sets a field by name: one of the type's own, or else a custom one. Its bytes are kept exactly,
  /// except that a wallet's phrase is checked and put in its canonical form.
  public static func field(_ name: String, bytes: [UInt8]) -> Change {
    Change(.set(field: name, value: bytes))
  }

  public static func field(_ name: String, _ text: String) -> Change {
    field(name, bytes: Array(text.utf8))
  }

  public static func removeField(_ name: String) -> Change { Change(.set(field: name, value: nil)) }

  /// Says what a custom field holds. It follows the change that sets a new field.
  public static func kind(_ kind: FieldKind, of field: String) -> Change {
    Change(.kind(kind, field: field))
  }

  /// Sets the main field: a login's password, a note's text, a card's number.
  public static func secret(_ text: String) -> Change {
    Change(.set(field: nil, value: Array(text.utf8)))
  }

  public static func username(_ name: String) -> Change { field("username", name) }
  public static func favorite(_ isOn: Bool) -> Change { field("favorite", "\(isOn)") }
  public static func addURL(_ url: String) -> Change { Change(.url(url, isPresent: true)) }
  public static func removeURL(_ url: String) -> Change { Change(.url(url, isPresent: false)) }
  public static func addTag(_ tag: String) -> Change { Change(.tag(tag, isPresent: true)) }
  public static func removeTag(_ tag: String) -> Change { Change(.tag(tag, isPresent: false)) }

  /// Attaches a copy of a file, under the file's name.
  public static func attach(file path: String) -> Change { Change(.attach(FilePath(path))) }
  public static func detach(_ name: String) -> Change { Change(.detach(Name(name))) }
}

extension Change: CustomStringConvertible, CustomReflectable {
  /// It says nothing, because a change may hold a secret.
  public var description: String { "(change)" }
  public var customMirror: Mirror { Mirror(self, children: []) }
}

extension Change {
  package static func picture(_ change: PictureChange) -> Change { Change(.picture(change)) }

  package var ofPicture: PictureChange? {
    if case .picture(let change) = action { change } else { nil }
  }

  /// The same change, but a wallet's phrase is kept exactly, whatever its scheme.
  package var unchecked: Change {
    guard case .set(let field, let value?) = action else { return self }
    return Change(.setUnchecked(field: field, value: value))
  }
}
