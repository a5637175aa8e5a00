import CofferDevice
import CofferSystem

extension SecurityKey {
  package var json: JSON {
    ["name": .string(name), "pin": .bool(credential.usesPIN), "added": .string(added.rfc3339)]
  }
}
