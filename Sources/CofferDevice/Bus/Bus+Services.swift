extension Bus {
  private static let driverPath = "/org/freedesktop/DBus"

  /// The unique name of a service that root runs.
  ///
  /// - Parameter starting: Whether to have the bus start it, if it is not running.
  package func owner(of service: String, starting: Bool) throws -> String {
    if starting, try ask("NameHasOwner", service).flag != true {
      try ask("StartServiceByName", service, number: 0)
    }
    guard let owner = try ask("GetNameOwner", service).text,
      try ask("GetConnectionUnixUser", owner).number == 0
    else { throw BusError("\(service) is not run by root") }
    return owner
  }

  /// The process behind a service that is running.
  func process(of service: String) throws -> UInt32? {
    try ask("GetConnectionUnixProcessID", service).number
  }

  /// Asks for the signals that fit a match rule, such as `member='Lock'`.
  package func subscribe(to sender: String, _ rule: String) throws {
    try ask("AddMatch", "type='signal',sender='\(sender)',\(rule)")
  }

  /// Asks for the signals that ``BusSignal/changesOwner(of:)`` knows.
  package func subscribe(toOwnerOf service: String) throws {
    try subscribe(to: Self.driver, "member='NameOwnerChanged',arg0='\(service)'")
  }

  func property(_ owner: String, _ path: String, _ interface: String, _ name: String) throws
    -> BusValue
  {
    try call(owner, path, "\(Self.driver).Properties", "Get", interface, name)[0]
  }

  @discardableResult
  private func ask(_ method: String, _ text: String, number: UInt32? = nil) throws -> BusValue {
    try call(Self.driver, Self.driverPath, Self.driver, method, text, number: number)[0]
  }
}
