import CofferSystem
import CofferTestSupport
import Testing

@Suite(.serialized) struct ClipboardTests {
  let secret = Array("correct horse".utf8)
  let long = Duration.seconds(600)

  @Test(arguments: Desktop.Kind.allCases)
  func offersTextMarkedAsSecretUntilCleared(kind: Desktop.Kind) throws {
    let desktop = try Desktop(kind)
    try desktop.clipboard.copy(secret, clearAfter: long)
    for type in ["text/plain;charset=utf-8", "text/plain", "UTF8_STRING", "TEXT", "STRING"] {
      #expect(try desktop.types.contains(type))
      #expect(desktop.paste(type) == secret)
    }
    #expect(try desktop.types.contains("x-kde-passwordManagerHint"))
    #expect(desktop.paste("x-kde-passwordManagerHint") == Array("secret".utf8))
    #expect(desktop.paste("image/png") == nil)
    try desktop.clipboard.clear()
    #expect(try desktop.holders == 0)
    #expect(desktop.paste() == nil)
  }

  @Test(arguments: [Desktop.Kind.x11, .wayland])
  func carriesAnyBytesUpToTheLimit(kind: Desktop.Kind) throws {
    let desktop = try Desktop(kind)
    var generator = SeededGenerator(seed: 1)
    let large = [300_000, Clipboard.sizeLimit].map { generator.bytes($0) }
    for value in [[], Array("pä\0ß\r\n".utf8)] + large {
      try desktop.clipboard.copy(value, clearAfter: long)
      let isSame = desktop.paste() == value
      #expect(isSame, "\(value.count) bytes")
    }
    #expect(try !desktop.types.contains("STRING"))
    try eventually { try desktop.holders == 1 }
    #expect(throws: ClipboardError.tooLarge) { try desktop.clipboard.copy(large[1] + [0]) }
  }

  @Test(arguments: [Desktop.Kind.x11, .wayland])
  func clearsWhenTheTimeIsUp(kind: Desktop.Kind) throws {
    let desktop = try Desktop(kind)
    try desktop.clipboard.copy(secret, clearAfter: .milliseconds(200))
    try eventually { try desktop.holders == 0 }
    #expect(desktop.paste() == nil)
  }

  @Test(arguments: [Desktop.Kind.x11, .wayland])
  func endsAndLeavesALaterCopyAlone(kind: Desktop.Kind) throws {
    let desktop = try Desktop(kind)
    try desktop.clipboard.copy(secret, clearAfter: long)
    try desktop.copyElsewhere("later")
    try eventually { try desktop.holders == 0 }
    try desktop.clipboard.clear()
    #expect(desktop.paste() == Array("later".utf8))
  }

  @Test func aStalledPasteStopsNeitherOthersNorTheClearing() throws {
    let desktop = try Desktop(.wayland)
    let value = Array("first\n".utf8) + [UInt8](repeating: 65, count: 2 << 20)
    try desktop.clipboard.copy(value, clearAfter: long)
    let stalled = try desktop.run.start("exec " + desktop.pasteCommand())
    #expect(try stalled.firstLine() == Array("first".utf8))
    #expect(desktop.paste()?.count == value.count)
    try desktop.clipboard.clear()
    #expect(desktop.paste() == nil)
    #expect(try #require(try stalled.output?.readAll(limit: value.count)).count < 2 << 20)
    _ = try stalled.wait()
  }

  @Test(arguments: [Desktop.Kind.x11, .wayland])
  func endsWithItsDisplay(kind: Desktop.Kind) throws {
    let desktop = try Desktop(kind)
    try desktop.clipboard.copy(secret, clearAfter: long)
    desktop.stopServers()
    try eventually { try desktop.holders == 0 }
  }

  @Test func holdsNoneOfItsCallersFiles() throws {
    let desktop = try Desktop(.x11)
    let answer = try desktop.run(
      #"printf '\0\0\0\0\0\0\0\2hi' | '\#(Desktop.program)' "$PWD/sockets" 600000 2>&1 7>&1"#)
    #expect(answer + "\n" == Clipboard.owned)
    #expect(desktop.paste() == Array("hi".utf8))
  }

  @Test func copiesNothingFromACallerThatWasCutOff() throws {
    let desktop = try Desktop(.x11)
    let answer = try desktop.run(
      #"printf '\0\0\0\0\0\0\0\3hi' | '\#(Desktop.program)' "$PWD/sockets" 600000"#)
    #expect(answer.contains("did not arrive whole"))
    #expect(desktop.paste() == nil)
  }

  @Test(arguments: [
    ([:], "there is no display"),
    (["DISPLAY": "nonsense"], "the X server cannot be reached (DISPLAY is nonsense)"),
    (["WAYLAND_DISPLAY": "gone"], "the Wayland compositor cannot be reached"),
  ])
  func saysWhyNothingWasCopied(variables: [String: String], cause: String) throws {
    let desktop = try Desktop(nil)
    desktop.run.environment["XDG_RUNTIME_DIR"] = desktop.folder.path.bytes
    for (name, value) in variables { desktop.run.environment[name] = Array(value.utf8) }
    let error = #expect(throws: ClipboardError.self) { try desktop.clipboard.copy(secret) }
    #expect(error?.description.contains(cause) == true)
    #expect(try desktop.holders == 0)
  }

  @Test func namesACompositorWithoutDataControl() throws {
    let desktop = try Desktop(.fallback)
    desktop.run.environment["DISPLAY"] = nil
    let error = #expect(throws: ClipboardError.self) { try desktop.clipboard.copy(secret) }
    #expect(error?.description.contains("no data-control protocol") == true)
  }

  @Test func clearingWithNoProgramOnlySweepsDeadSockets() throws {
    let folder = try TemporaryFolder()
    let clipboard = Clipboard(program: folder["missing"], folder: folder["sockets"])
    try clipboard.clear()
    #expect(try DiskFiles().list(folder.path).isEmpty)
    try makePrivateFolder(folder["sockets"])
    try Listener(at: folder["sockets/clipboard-1"]).shutDown()
    try clipboard.clear()
    #expect(try DiskFiles().list(folder["sockets"]).isEmpty)
    #expect(throws: ClipboardError.cannotRun(folder["missing"])) { try clipboard.copy(secret) }
  }
}
