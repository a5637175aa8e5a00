/// Sealed bytes that did not open: they were altered, or belong to another key or place.
package struct Unauthentic: Error {
  package init() {}
}

/// A password derivation that the machine could not run.
package struct DerivationFailed: Error, CustomStringConvertible {
  package var description: String {
    "There is not enough memory to derive the key. Close some programs, then try again."
  }
}
