import CofferBlocks
import CofferCrypto
import CofferModel
import CofferSystem

extension BlockDamage: Classified {
  package var classified: CofferError { .damage }
}

extension Unauthentic: Classified {
  package var classified: CofferError { .damage }
}

/// Runs `body`, and if what it reads turns out to be damaged, says what that was.
package func reading<Result>(_ subject: @autoclosure () -> String, _ body: () throws -> Result)
  throws -> Result
{
  do { return try body() } catch
    where error is BlockDamage || error is Unauthentic || error is Malformed
  {
    throw CofferError(.damaged, .damaged(subject: subject()), remedy: .verify)
  }
}
