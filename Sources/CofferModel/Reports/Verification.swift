/// What ``Vault/verify()`` found.
public struct Verification: Equatable, Codable, Sendable {
  /// Something of an item that cannot be read.
  public struct Loss: Equatable, Codable, Sendable {
    public let item: Item
    /// What of it, in words for people, such as `attachment scan.pdf`. They may change.
    public let part: String

    package init(item: Item, part: String) { (self.item, self.part) = (item, part) }
  }

  /// A file of the store that is not as it was written.
  public struct Fault: Equatable, Codable, Sendable {
    /// Its path inside the store.
    public let file: String
    /// What is wrong with it, and what it holds.
    public let description: String
    /// Whether ``Vault/repair(acceptingLoss:)`` mends it with nothing lost.
    public let isRepairable: Bool

    package init(file: String, description: String, isRepairable: Bool) {
      (self.file, self.description, self.isRepairable) = (file, description, isRepairable)
    }
  }

  /// How many items were checked, those in the trash included.
  public package(set) var items = 0
  /// How many bytes of files were read.
  public package(set) var bytes = 0
  public package(set) var losses: [Loss] = []
  public package(set) var faults: [Fault] = []
  /// Whether the whole catalog could be read. If not, items may be missing that cannot be named.
  public package(set) var isCatalogWhole = true

  /// Whether the store has been put back to an older copy, which is one of the faults.
  package var isOlderCopy = false

  package init() {}

  package var isOnlyOlder: Bool {
    isOlderCopy && faults.count == 1 && losses.isEmpty && isCatalogWhole
  }

  public var isSound: Bool { losses.isEmpty && faults.isEmpty && isCatalogWhole }
}
