import CofferAgent
import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var app: Command {
    let noOpen = Option.flag("no-open", "Only print the address")
    let untilClosed = Option.flag("until-closed", "End a minute after the page is closed")
    return Command(
      "app", "Open the gallery and the vault in the browser",
      details: """
        It serves this user of this machine alone, prints its address, and stays until it is ended. \
        The address works once. With a password source it unlocks the vault first.
        """,
      options: [noOpen, untilClosed]
    ) { call in
      let store = try call.store
      if call.hasPasswordSource, try !store.isVacant {
        let ticket = try call.ticket(
          for: store, at: store.keyedHeaders(secretKey: call.givenSecretKey()))
        try AgentProcess.start(for: store, with: ticket, idleSeconds: store.appIdleSeconds)
      }
      try AppLaunch(
        store: store.folder.absolute(), opensBrowser: !call[noOpen],
        endsUnwatched: call[untilClosed]
      ).become()
    }
  }
}
