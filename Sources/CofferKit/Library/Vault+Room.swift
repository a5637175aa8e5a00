import CofferCatalog

/// Hiding a vault among the filler of its store's room.
extension Vault {
  /// How much room is left, and how well this vault is hidden. For an ordinary vault, that is how
  /// well it would be.
  ///
  /// - Parameter bytes: So much more is taken to be stored.
  public func room(adding bytes: Int = 0) throws -> RoomReport {
    try perform(GetRoom(adding: bytes))
  }

  /// Moves the vault into the store's room, where it passes for filler, or out of it. If it is cut
  /// short nothing is lost, and a second call moves the rest.
  ///
  /// A discreet vault refuses files that would leave it poorly hidden, and this refuses such a vault.
  public func setDiscreet(_ isOn: Bool) throws { try perform(SetDiscreet(isOn)) }

  /// A copy through which a discreet vault takes more than its room hides well.
  public func acceptingPoorHiding() -> Vault { AcceptPoorHiding().run(in: self) }
}
