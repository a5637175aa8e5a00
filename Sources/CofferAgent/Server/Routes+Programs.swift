import CofferKit

extension Route {
  /// The requests that serve other programs, and that answer them.
  static let ofPrograms = [
    Route(FindGitLogin.self),
    Route(SaveGitLogin.self),
    Route(RejectGitLogin.self),
    Route(ListBrowserRequests.self),
    Route(ApproveBrowserRequest.self),
    Route(DenyBrowserRequest.self),
  ]
}
