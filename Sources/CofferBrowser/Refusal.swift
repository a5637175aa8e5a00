import CofferAgent
import CofferExchange
import CofferKit
import CofferSystem

/// An error as the extension's protocol has it: its number, and a sentence for the popup.
struct Refusal: Error {
  static let locked = Refusal(1, "Coffer is locked. Unlock it in the app, or run 'coffer unlock'.")
  static let noKey = Refusal(3, "The keys have not been exchanged. Reload the extension.")
  static let unreadable = Refusal(4, "The message is damaged or repeated. Reload the extension.")
  static let denied = Refusal(6, "The request was refused in Coffer, or not answered in time.")
  static let unpaired = Refusal(
    8, "This browser is not paired with Coffer. Connect it, then run 'coffer browser approve'.")
  static let unknownAction = Refusal(12, "Coffer does not do that.")
  static let malformed = Refusal(13, "The message is not a request. Reload the extension.")
  static let tooLarge = Refusal(13, "A message may have at most \(Inbox.limit >> 20) MiB.")
  static let noURL = Refusal(14, "The request names no page.")
  static let noLogins = Refusal(15, "Coffer has no login for this page.")
  static let noGroup = Refusal(17, "The folder needs a name.")
  static let notServed = Refusal(18, "That login was not offered here. Load the page again.")

  private let code: Int
  private let text: String

  private init(_ code: Int, _ text: String) { (self.code, self.text) = (code, text) }

  init(_ error: any Error) {
    switch error {
    case let refusal as Refusal: self = refusal
    case BrowserRefusal.locked: self = .locked
    case BrowserRefusal.unpaired: self = .unpaired
    case BrowserRefusal.notServed: self = .notServed
    case BrowserRefusal.denied: self = .denied
    default: self.init(0, CofferError(error).description)
    }
  }

  /// The number is a string, because the extension would take a bare 0 for no error.
  ///
  /// - Parameter envelope: The request's. The extension matches an error to it by two labels.
  func reply(to envelope: JSON) -> JSON {
    func label(_ name: String) -> JSON {
      .string(String((envelope[name].text ?? "").unicodeScalars.prefix(64)))
    }
    let reply: JSON = ["action": label("action"), "errorCode": "\(code)", "error": .string(text)]
    guard !envelope["requestID"].isNull else { return reply }
    return .object(reply.members + [("requestID", label("requestID"))])
  }
}
