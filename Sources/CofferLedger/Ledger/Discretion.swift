import CofferSystem

/// What a vault's owner has said on whether it keeps its blocks in the store's room.
package struct Discretion: StoreState {
  package static let label = "discreet"

  package let isOn: Bool

  package init(isOn: Bool) { self.isOn = isOn }
  package init(from reader: inout ByteReader) throws { isOn = try reader.flag() }
  package func write(to writer: inout ByteWriter) { writer.flag(isOn) }
}
