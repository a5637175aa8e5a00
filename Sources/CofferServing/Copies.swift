import CofferExchange
import CofferKit
import CofferSystem

extension Arguments {
  /// Nil where the item's own content is meant.
  package var attachmentName: Name? { form["attachment"].map { Name($0) } }
}

extension PrepareCopy.Prepared {
  package var json: JSON { ["ending": .string(ending ?? "")] }
}
