import CofferSystem

/// What the person has chosen for this device, whichever store or vault is open.
package struct Preferences: Equatable, Sendable, BinaryCoded {
  package static let usualIdleSeconds = 300

  /// How many seconds the agent may be idle before it locks. With 0, no agent stays.
  package var idleSeconds = usualIdleSeconds

  package init(in stateFolder: FilePath, files: any FileLayer) throws {
    if let saved: Preferences = try files.record(at: Self.path(in: stateFolder)) { self = saved }
  }

  package init(idleSeconds: Int) { self.idleSeconds = idleSeconds }

  package func save(in stateFolder: FilePath, files: any FileLayer) throws {
    try files.save(self, at: Self.path(in: stateFolder), replacing: true)
  }

  package init(from reader: inout ByteReader) throws { idleSeconds = try reader.number() }

  package func write(to writer: inout ByteWriter) { writer.number(idleSeconds) }

  private static func path(in folder: FilePath) -> FilePath { folder.appending("preferences") }
}
