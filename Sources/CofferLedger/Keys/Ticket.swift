import CofferBlocks
import CofferCrypto

/// A header with its Secret Key: all but the password of what opens a slot.
package struct Door: Sendable {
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
  package let door: Door
  package let purpose: Slot.Purpose
  package let master: Key<Role.Master>

  package init(door: Door, purpose: Slot.Purpose, master: Key<Role.Master>) {
    (self.door, self.purpose, self.master) = (door, purpose, master)
  }
}
