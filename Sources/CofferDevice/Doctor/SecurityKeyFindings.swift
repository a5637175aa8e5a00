import CofferModel

extension SealedSecretKeys {
  /// What stands between a thief and the Secret Key of these headers. It asks nothing of any key.
  ///
  /// - Parameter hasPlainCopy: Whether a keystore has the Secret Key of any of the ids that it is given.
  package func findings(forStores ids: [String], hasPlainCopy: ([String]) throws -> Bool)
    -> [Finding]
  {
    do {
      let sealed = try ids.compactMap(sealed(forStore:))
      guard let keys = sealed.first?.keys else {
        try requireSound()
        return []
      }
      let names = keys.map { "'\($0.name)'" }.joined(separator: " or ")
      var findings = [
        try hasPlainCopy(sealed.flatMap(\.stores))
          ? Finding(
            .securityKey, .problem,
            "A keystore still has a copy of the Secret Key that needs no security key.",
            advice: "Unlock with a security key once, which erases it.")
          : Finding(
            .securityKey, .ok,
            "This store's Secret Key is in no keystore. It takes a touch of the security key \(names), or the 12 words."
          )
      ]
      if !Authenticator.isInstalled {
        findings.append(Finding(.securityKey, .problem, SecurityKeyError.notInstalled))
      }
      return findings
    } catch {
      return [Finding(.securityKey, .problem, error)]
    }
  }
}
