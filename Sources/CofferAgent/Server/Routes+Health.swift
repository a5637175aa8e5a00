import CofferKit

extension Route {
  /// The requests that look for what needs a person's care.
  static let ofHealth = [
    Route(AuditPasswords.self),
    Route(AuditLogin.self),
    Route(ListExpiring.self),
    Route(ReviewItem.self),
  ]
}
