import CofferCrypto
import CofferLedger
import CofferSystem

extension Ticket {
  /// Writes the ticket to a pipe, and after it what `more` adds.
  package func handOver(to pipe: Descriptor, more: (inout ByteWriter) -> Void) throws {
    try master.handOver(to: pipe)
    try keyed.secret.handOver(to: pipe)
    let rest = ByteWriter.encode {
      $0.values(keyed.header, keyed.isRemembered, purpose.name)
      more(&$0)
    }
    try pipe.write(rest[...])
  }

  /// Reads a pipe to its end. Returns the ticket, and what came after it.
  package static func take(from pipe: Descriptor) throws -> (Ticket, ArraySlice<UInt8>) {
    let (master, secret) = (
      try Key<Role.Master>(handedOverBy: pipe), try StoreSecret(handedOverBy: pipe)
    )
    var reader = ByteReader(try pipe.readAll(limit: 64 << 10)?[...] ?? [])
    let keyed = KeyedHeader(
      header: try reader.value(), secret: secret, isRemembered: try reader.value())
    return (
      Ticket(keyed: keyed, purpose: Slot.Purpose(name: try reader.value()), master: master),
      reader.rest
    )
  }
}
