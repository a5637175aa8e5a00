import CofferAgent
import CofferCommandLine
import CofferCredentials
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var otp: Command {
    let at = Option.value("at", "UNIXTIME", "Give the code of that moment")
    let counter = Option.value("counter", "N", "For HOTP, use counter N and go on from there")
    let qr = Option.flag("qr", "Show the secret as a QR code, for an authenticator to scan")
    return Command(
      "otp", "Print an item's one-time code",
      details: """
        An item of type otp, or the field otp of a login, takes an otpauth URI, a base32 secret or \
        a picture of a QR code. An HOTP counter moves on, and is saved, before its code is shown.
        """,
      aliases: ["totp"], arguments: [.path, .moreWords],
      options: [.copy, .search, .ask, at, counter, qr],
      examples: [
        "coffer edit Work/GitHub otp < screenshot.png", "coffer otp Work/GitHub -c",
        "coffer add Codes/Bank --type otp",
      ]
    ) { call in
      if call[qr] {
        if let other = [Option.copy, at, counter].first(where: call.has) {
          throw call.misuse("'--qr' does not go with '\(other.long)'.")
        }
        return try call.showQRCode()
      }
      let (seconds, position) = (try call.number(at), try call.number(counter))
      let code = try call.reading(need: .field(FieldSpec.otp.name)) {
        try $0.perform(IssueCode(of: $1, at: seconds, counter: position))
      }
      let lasts = seconds == nil ? code.secondsLeft.map { "It lasts \(Human.span($0)) more." } : nil
      if call[.copy] { return try call.copy(Array(code.text.utf8), adding: lasts) }
      guard !call[.json] else {
        return try call.output.json([
          "code": .string(code.text), "seconds_left": code.secondsLeft.map(JSON.int) ?? .null,
          "counter": code.counter.map(JSON.int) ?? .null,
        ])
      }
      try call.output.line(code.text)
      if let lasts, call.output.isTerminal { Console.say(lasts) }
    }
  }
}

extension Call {
  fileprivate func showQRCode() throws {
    let uri = try reading(need: .field(FieldSpec.otp.name)) { try $0.perform(GetCodeURI(of: $1)) }
    if self[.json] { return try output.json(["uri": .string(uri)]) }
    let lines = try QRCode(uri).lines
    if let width = output.width, width < lines[0].count {
      throw CofferError(
        .failed, "The QR code takes \(lines[0].count) columns. Widen the terminal, then try again.")
    }
    for line in lines { try output.line(output.style.whiteOnBlack(line)) }
  }
}
