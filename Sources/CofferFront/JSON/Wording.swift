import CofferExchange
import CofferKit
import CofferSystem

/// How a front words what it is told.
package typealias Wording = (Message) -> String

extension JSON {
  package init(_ errors: [CofferError], _ word: Wording) {
    self.init(strings: errors.map { word($0.message) })
  }
}
