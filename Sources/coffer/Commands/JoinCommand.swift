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
        run it again. With the 24 words of a recovery phrase in place of the 12, it takes no password, \
        and sets a new one for every device.
        """,
      arguments: [.target], options: [.auto, .manual, .newPasswordFile],
      examples: ["coffer join /media/usb/coffer", "coffer join rclone:b2:my-bucket/coffer"]
    ) { call in
      let target = try Target(call[.target])
      let store = try call.store
      let joined: (vault: Vault, report: SyncReport)
      switch try call.eitherWords() {
      case .secretKey(let secretKey):
        guard !call.has(.newPasswordFile) else {
          throw call.misuse("'--new-password-file' goes with the 24 words of a recovery phrase.")
        }
        joined = try call.withPassword { password in
          try store.showing("Joining") {
            try Flows(for: $0).join(
              target, password: password, secretKey: secretKey, automatic: call.isAutomatic)
          }
        }
      case .phrase(let phrase):
        joined = try store.showing("Joining") {
          try $0.inherit(
            from: target, phrase: phrase, automatic: call.isAutomatic, newPassword: call.newPassword
          )
        }
        Console.say("The new password is set. 'coffer secret-key' shows the store's 12 words.")
      }
      var options = SyncOptions()
      options.targets = [target.name]
      try call.finishSync([joined.report], options, in: joined.vault)
      Console.say("This device has the vault now. 'coffer sync' keeps it up to date.")
    }
  }
}
