import CofferModel

/// An error in two parts, so that a ``Finding`` can show them apart.
package protocol DeviceFailure: Classified, CustomStringConvertible {
  var kind: CofferError.Kind { get }
  var cause: String { get }
  /// The next step.
  var advice: Message { get }
}

extension DeviceFailure {
  package var kind: CofferError.Kind { .failed }
  package var classified: CofferError { CofferError(kind, message: advice.introduced(by: cause)) }
  package var description: String { classified.description }
}
