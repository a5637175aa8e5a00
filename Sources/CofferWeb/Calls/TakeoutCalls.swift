import CofferAgent
import CofferFront
import CofferHTTP
import CofferKit
import CofferServing
import CofferSystem

extension Call {
  static let takeoutCalls: Calls = [
    "finishUploads": { asked in
      let call = asked.underPagesLease
      let request = try FinishUploads(in: call.destination, seconds: call.number("seconds"))
      var report = try call.watchedVault.perform(request)
      report.copies += try call.size("copies")
      return JSON(strings: report.sentences)
    }
  ]

  /// The body is one of a Takeout's ZIP archives.
  func importTakeoutPart(_ body: Body) throws -> JSON {
    let request = try ImportTakeoutPart(called: text("name"), into: destination)
    let outcome = try watchedVault.perform(request, from: body.read)
    return [
      "stored": .int(outcome.done), "identical": .int(outcome.identical),
      "copies": .int(outcome.sidecars?.copies ?? 0),
      "failed": JSON(outcome.failures.map(\.error), \.forApp),
    ]
  }
}
