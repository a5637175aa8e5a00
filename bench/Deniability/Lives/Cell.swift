import CofferBlocks

/// One case that the experiment tries: what is hidden, beside what, and in how much room.
struct Cell {
  enum Secret {
    case logins(Int)
    case pictures
  }

  var name: String
  let secret: Secret
  /// In blocks. A root of this size holds the logins, so their vault has four blocks, as at 1 MiB.
  var blockSize = 32 << 10
  var room = 80
  /// Whether the shown vault is a hundred times the hidden one.
  var isShownLarge = false
  var isShownDiscreet = false
  /// Whether the store is in format 1 until some time after the hidden vault is made.
  var isUpgraded = false
  /// How many stores it gets, out of ten for the cheapest cells.
  var tenths = 10

  static let logins = Cell(name: "logins", secret: .logins(100))
  /// The room is large enough that the vault's slots and roots count for little.
  static let pictures = Cell(
    name: "pictures", secret: .pictures, blockSize: 4 << 10, room: 240, tenths: 6)

  static let all = [
    logins,
    pictures,
    logins.with("logins-large", \.isShownLarge, tenths: 4),
    pictures.with("pictures-large", \.isShownLarge, tenths: 2),
    logins.with("upgraded", \.isUpgraded, tenths: 10),
    pictures.with("both-discreet", \.isShownDiscreet, tenths: 2),
  ]

  private func with(_ name: String, _ trait: WritableKeyPath<Cell, Bool>, tenths: Int) -> Cell {
    var cell = self
    (cell.name, cell[keyPath: trait], cell.tenths) = (name, true, tenths)
    return cell
  }

  var geometry: Geometry { Geometry(blockSize: blockSize) ?? .standard }

  /// The blocks of the pictures.
  var pictureBlocks: Int { if case .pictures = secret { room / 20 } else { 0 } }

  /// The blocks of the hidden vault: two slots, two roots, and its files.
  var hiddenBlocks: Int { 4 + pictureBlocks }
}
