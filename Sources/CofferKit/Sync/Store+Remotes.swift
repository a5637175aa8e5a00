import CofferSync

extension Store {
  /// The way to a remote of this store.
  func connect(to target: Target, _ monitor: Monitor) throws -> any RemoteFiles {
    try target.connect(outside: folder, in: files, until: monitor.cancellation)
  }

  func connector(_ monitor: Monitor) -> Connector { { try connect(to: Target($0.bytes), monitor) } }
}
