import CofferCredentials
import CofferKit

/// Something that a browser wants, waiting in the agent for the person's answer.
package struct BrowserRequest: Equatable, Codable, Sendable {
  package enum Kind: String, Codable, Sendable {
    case pair
    /// To make a passkey.
    case register
    /// To use one.
    case signIn
  }

  /// How many seconds the person has to answer.
  static let lifetime = 120

  package let id: String
  package let kind: Kind
  /// The browser's name, or once it is paired, its pairing's id.
  package let browser: String
  /// The page that asks, and the site whose passkey it wants if that is another. Empty for a pairing.
  package let origin: String
  /// The account to be registered, or those to choose from. A site wrote these names.
  package let accounts: [String]
  /// The person is verified by ``AgentClient/prove(_:)``.
  package let verification: PasskeyRequest.Verification
  package internal(set) var secondsLeft: Int
}
