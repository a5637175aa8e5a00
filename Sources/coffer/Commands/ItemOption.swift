import CofferCommandLine
import CofferCredentials
import CofferKit
import CofferSystem

/// The options of `add` and `edit`.
enum ItemOption {
  static let type = Option.value(
    "type", short: "t", "TYPE", "The kind of item (login by default)",
    values: .choices(ItemType.addable.map(\.rawValue)))
  static let username = Option.value(
    "username", short: "u", "NAME", "Set the user name", aliases: ["user"])
  static let url = Option.list("url", "URL", "Set the URL")
  static let tag = Option.list("tag", "TAG", "Add a tag", values: Names.tag.values)
  static let favorite = Option.flag(
    "favorite", "Mark it as a favourite", aliases: ["favourite"])
  static let attach = Option.list("attach", "FILE", "Attach a copy of FILE", values: .file)
  static let fieldFile = Option.list("field-file", "NAME=FILE", "Set the field NAME from FILE")
  static let generate = Option.flag(
    "generate", short: "g", "Make a random password, or a new SSH key")
  static let unchecked = Option.flag(
    "unchecked", "Store a wallet's phrase exactly, though it is not BIP39")

  static let addURL = Option.list("add-url", "URL", "Add a URL to those that it has")
  static let removeURL = Option.list("remove-url", "URL", "Remove a URL")
  static let untag = Option.list("untag", "TAG", "Remove a tag", aliases: ["remove-tag"])
  static let unfavorite = Option.flag(
    "no-favorite", "Unmark it as a favourite", aliases: ["no-favourite", "unfavorite"])
  static let detach = Option.list("detach", "NAME", "Remove an attachment")
  static let remove = Option.flag("remove", "Remove FIELD")
  static let editor = Option.flag("editor", "Change FIELD in $VISUAL or $EDITOR")
  static let kind = Option.value(
    "kind", "KIND", "What the custom FIELD holds; only a secret is masked",
    values: .cases(of: FieldKind.self))
  static let untilLock = Option.flag(
    "until-lock", "Keep a card's code in the agent's memory alone, and never save it")

  static var ofAdd: [Option] {
    [
      type, username, url, tag, favorite, attach, fieldFile, unchecked, .fade, .deviceOnly,
      generate,
    ] + Option.recipe
  }

  static var ofEdit: [Option] {
    ofAdd + [addURL, removeURL, untag, unfavorite, detach, remove, .keep, editor, kind]
      + PictureOption.all
  }
}

extension Values {
  static var fieldNames: Values {
    .suggested(["password", "username", "otp", "url", "urls", "notes", "tags", "title"])
  }
}

extension Call {
  /// The changes that the options ask for.
  func optionChanges(for type: ItemType) throws -> [Change] {
    func texts(_ option: Option, _ what: String) throws -> [String] {
      try all(option).map { try text($0, what) }
    }
    guard !(has(ItemOption.favorite) && has(ItemOption.unfavorite)) else {
      throw misuse("Give '--favorite' or '--no-favorite', not both.")
    }
    var changes = try texts(ItemOption.username, "The user name").map(Change.username)
    if has(ItemOption.url) { changes.append(.removeField("urls")) }
    changes += try texts(ItemOption.removeURL, "The URL").map(Change.removeURL)
    changes += try (texts(ItemOption.url, "The URL") + texts(ItemOption.addURL, "The URL")).map(
      Change.addURL)
    changes +=
      try texts(ItemOption.untag, "The tag").map(Change.removeTag)
      + texts(ItemOption.tag, "The tag").map(Change.addTag)
    if has(ItemOption.favorite) || has(ItemOption.unfavorite) {
      changes.append(.favorite(has(ItemOption.favorite)))
    }
    changes += all(ItemOption.detach).map { Change(.detach(Name($0))) }
    changes += all(ItemOption.attach).map { Change(.attach(FilePath(bytes: $0))) }
    changes += try pictureChanges().map(Change.picture)
    return try changes + all(ItemOption.fieldFile).map { try fieldFromFile($0, type: type) }
  }

  /// Throws unless the options that shape a password can make one.
  func checkRecipe() throws {
    if self[ItemOption.generate] {
      _ = try generator()
    } else if let other = Option.recipe.first(where: has) {
      throw misuse("'\(other.long)' goes with '--generate'.")
    }
  }

  /// What `--generate` makes for a field. Nil if it is not given.
  ///
  /// - Parameter title: A key's comment.
  func generated(for field: NamedField, of type: ItemType, title: String) throws -> [UInt8]? {
    guard self[ItemOption.generate] else { return nil }
    guard type == .ssh, field == .sealed(type.fields[0]) else { return try generator().next() }
    if let other = Option.recipe.first(where: has) {
      throw misuse("'\(other.long)' is for passwords. An SSH key is always Ed25519.")
    }
    return try SSHKey.generate(comment: title)
  }

  func checkOptions(type: ItemType, field: NamedField) throws {
    guard type == .wallet || !has(ItemOption.unchecked) else {
      throw misuse("'--unchecked' is for a wallet's phrase.")
    }
    guard field != .sealed(.phrase) || !has(ItemOption.generate) else {
      throw misuse("'--generate' makes passwords. Have your wallet make its phrase.")
    }
    guard field != .sealed(.otp) || !has(ItemOption.generate) else {
      throw misuse("'--generate' makes passwords. The site gives you a one-time code's secret.")
    }
  }

  private func fieldFromFile(_ pair: [UInt8], type: ItemType) throws -> Change {
    guard let equals = pair.firstIndex(of: UInt8(ascii: "=")) else {
      throw misuse("'--field-file' takes NAME=FILE.")
    }
    let name = try text(Array(pair[..<equals]), "The field's name")
    let input: Descriptor
    do { input = try Descriptor(reading: FilePath(bytes: Array(pair[(equals + 1)...]))) } catch {
      // What follows the sign may be the secret itself, so it is not repeated.
      throw misuse(
        "The file for the field '\(name.utf8.printable)' cannot be read. '--field-file' takes a file, not a value."
      )
    }
    return .field(
      name,
      bytes: try SecretInput.value(of: NamedField(name, type: type, existing: []), from: input))
  }
}
