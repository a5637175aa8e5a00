import CofferAgent
import CofferExchange
import CofferKit
import CofferSystem

extension BrowserRequest {
  package var json: JSON {
    [
      "id": .string(id), "kind": "\(kind)", "browser": .string(browser), "origin": .string(origin),
      "accounts": .array(accounts.map(JSON.string)), "verification": "\(verification)",
      "secondsLeft": .int(secondsLeft),
    ]
  }
}
