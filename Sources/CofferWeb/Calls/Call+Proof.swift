import CofferAgent
import CofferKit

extension Call {
  var offersProof: Bool { ["password", "pin", "fingerprint"].contains(where: has) }

  /// The Secret Key's words, on the call's proof or on one that was given for them just before.
  func secretKeyWords() throws -> [String] {
    let vault = try vault
    if offersProof {
      let ticket = try ticket()
      try vault.prove(ticket)
      session.wordsProof.hold(ticket)
    } else {
      try session.wordsProof.offer(to: vault)
    }
    return try vault.perform(GetSecretKey())
  }
}
