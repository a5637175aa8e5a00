import CofferSystem

/// Puts the value from standard input on the clipboard, and serves it until its time is up, a
/// request or signal comes, or something else is copied.
///
/// A call into a display's library blocks for as long as the display hangs, so an alarm stands
/// behind each. Ending the process gives up the clipboard too.
func holdClipboard(for lifetime: Duration, requests: ClearRequests) throws {
  let stop = CurrentProcess.stopOnSignals()
  CurrentProcess.endUnlessRenewed(withinSeconds: 10)
  let selection = try takeClipboard(for: Content(from: .standardInput))
  defer { selection.clear() }
  let clock = SystemClock()
  let deadline = clock.uptime + lifetime
  try Descriptor.standardOutput.write(Clipboard.owned)
  try CurrentProcess.releaseStandardStreams()

  while clock.uptime < deadline, !requests.hasArrived {
    CurrentProcess.endUnlessRenewed(withinSeconds: 5)
    try stop.check()
    let next = selection.serve()
    guard selection.isOwned else { return }
    guard let next else { continue }
    // A wait does not count time asleep, so it is short and the clock is read again.
    let patience = min(deadline - clock.uptime, .milliseconds(250))
    Readiness.wait(for: next + [requests.arrival], patience: patience)
  }
}
