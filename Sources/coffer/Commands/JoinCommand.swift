import CofferAgent
import CofferCommandLine
import CofferExchange
import CofferFront
import CofferKit
import CofferSync
import CofferSystem

extension Command {
  static var join: Command {
    Command(
      "join", "Set this device up from a remote",
      details: """
        It takes the vault's password and the 12 words that 'coffer secret-key' shows on the other \
        device. A store that is here already keeps its vaults and its own words. If it is cut short, \
        run it again. With only a recovery phrase, copy the remote's folder to where the store goes, \
        and run 'coffer recovery use'.
        """,
      arguments: [.target], options: [.auto],
      examples: ["coffer join /media/usb/coffer", "coffer join rclone:b2:my-bucket/coffer --auto"]
    ) { call in
      let target = try Target(call[.target])
      let store = try call.store
      let secretKey = try call.words(count: 12, SecretKey.init(words:))
      let (vault, report) = try call.withPassword { password in
        try store.showing("Joining") {
          try Flows(for: $0).join(
            target, password: password, secretKey: secretKey, automatic: call[.auto])
        }
      }
      var options = SyncOptions()
      options.targets = [target.name]
      try call.finishSync([report], options, in: vault)
      Console.say("This device has the vault now. 'coffer sync' keeps it up to date.")
    }
  }
}
