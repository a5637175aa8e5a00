import CofferBlocks
import CofferCrypto

/// A header with its Secret Key: all but the password of what opens a slot.
package struct KeyedHeader: Sendable {
  package let header: Header
  package let secret: StoreSecret
  /// False if the Secret Key was given, in which case the keystore is left alone.
  package let isRemembered: Bool

  package init(header: Header, secret: StoreSecret, isRemembered: Bool = true) {
    (self.header, self.secret, self.isRemembered) = (header, secret, isRemembered)
  }
}

/// What a password, a PIN or a touch comes to: the key that finds and opens a slot.
package struct Ticket: Sendable {
  package let keyed: KeyedHeader
  package let purpose: Slot.Purpose
  package let master: Key<Role.Master>

  package init(keyed: KeyedHeader, purpose: Slot.Purpose, master: Key<Role.Master>) {
    (self.keyed, self.purpose, self.master) = (keyed, purpose, master)
  }
}

extension KeyedHeader {
  /// The slow step.
  package func ticket(for password: SecretBytes) throws -> Ticket {
    let master = try Key<Role.Master>(
      password: password, secret: secret, salt: header.salt, cost: header.cost)
    return Ticket(keyed: self, purpose: .password, master: master)
  }
}
