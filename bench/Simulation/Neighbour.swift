import CofferKit
import CofferKitTestSupport
import CofferSystem

/// A hidden vault in one device's room. Nothing that is done in the vault beside it may harm it.
enum Neighbour {
  static let device = 1
  private static let password = "the neighbour"
  private static let content = Sighting.content(7)

  /// Makes the room, with both vaults in it.
  static func moveIn(beside vault: Vault, on device: TestDevice) throws {
    try device.store.addCover(40 * device.store.environment.geometry.blockSize)
    try device.store.addVault(password: Password(password)).acceptingPoorHiding()
      .put(content, at: "diary")
    try vault.setDiscreet(true)
  }

  /// To the vault that it leaves, this is a purge.
  static func take(_ item: Item, from vault: Vault, on device: TestDevice) throws {
    try vault.move([item.byID], into: device.unlock(password).acceptingPoorHiding())
  }

  static func faults(on device: TestDevice) throws -> [String] {
    let vault = try device.copy().unlock(password)
    let isWhole = try vault.verify().isSound && vault.bytes(of: "diary") == content
    return isWhole ? [] : ["the hidden vault on device \(Self.device) is harmed"]
  }
}

extension Person {
  mutating func changeRoom() throws {
    let store = device.store
    switch step.act {
    case .settle: try store.settle()
    case .shuffle: _ = try store.shuffle()
    default:
      if step.act == .addRoom || (try? vault.room().size) == 0 {
        try store.addCover((4 + random.number(below: 20)) * store.environment.geometry.blockSize)
      }
      if step.act == .discreet { try vault.setDiscreet(vault.room().standing != .discreet) }
    }
  }
}
