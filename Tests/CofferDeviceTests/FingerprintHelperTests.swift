import CofferCrypto
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferDevice

@Suite(.enabled(if: SystemBus.isTestable, "needs root")) struct FingerprintHelperTests {
  /// Sends a request as the user `nobody`, touches when asked, and returns the last reply.
  func askAsNobody(_ device: EnrolledReader, touching skin: String) throws -> FingerprintReply {
    let client = """
      import socket, sys
      helper, reader = socket.socket(socket.AF_UNIX), socket.socket(socket.AF_UNIX)
      helper.connect(sys.argv[1])
      request, replies = bytes.fromhex(sys.argv[2]), helper.makefile("rb")
      helper.sendall(len(request).to_bytes(4, "big") + request)
      while reply := replies.read(int.from_bytes(replies.read(4), "big")):
          print(reply.hex(), end="", flush=True)
      """
    let request = FingerprintRequest(wait: 30, salt: try device.salt, expected: nil)
    let command =
      VirtualReader.asNobody
      + ["/usr/bin/python3", "-c", client, "\(device.reader.socket)", request.encoded.hex]
    let process = try Subprocess(command.map { Array($0.utf8) }, output: .pipe)
    let output = try #require(process.output)
    var digits = [UInt8](repeating: 0, count: 4)
    _ = try output.read(into: &digits, digits.indices)
    if digits == Array("0000".utf8) {
      try device.reader.touch(skin)
      digits = try output.readAll(limit: 1000) ?? []
    }
    #expect(try process.wait().succeeded)
    return try FingerprintReply(decoding: [UInt8](hex: digits) ?? [])
  }

  func refusal(_ reply: FingerprintReply) -> FingerprintError? {
    if case .refused(let reason) = reply { reason } else { nil }
  }

  @Test func anotherUserNeedsTheirOwnFingerAndGetsTheirOwnSecret() throws {
    let device = try EnrolledReader()
    #expect(refusal(try askAsNobody(device, touching: "mine")) == .noPrints)
    try device.reader.enroll("theirs", user: "nobody")
    #expect(refusal(try askAsNobody(device, touching: "mine")) == .noMatch)
    let secrets = try (0..<2).compactMap { _ in
      if case .released(let secret, _) = try askAsNobody(device, touching: "theirs") {
        secret
      } else {
        nil
      }
    }
    try #require(secrets.count == 2)
    #expect(secrets[0] == secrets[1] && secrets[0] != device.secret)
    #expect(throws: ProgramFailed.self) {
      try runProgram(VirtualReader.asNobody + ["cat", "\(device.reader.secrets)/secret"])
    }
  }

  @Test func badClientsHoldUpNobody() throws {
    let device = try EnrolledReader()
    func connect() throws -> Socket { try #require(try Socket(connectingTo: device.reader.socket)) }
    let stalled = try connect()
    let good = FingerprintRequest(wait: 1, salt: try device.salt, expected: nil).encoded
    let messages: [[UInt8]] = [
      [], good.dropLast(), good + [0], [2] + good.dropFirst(), [1, 61] + good.dropFirst(2),
      [UInt8](repeating: 1, count: 1000),
    ]
    for message in messages {
      let client = try connect()
      try client.send(message[...])
      #expect(
        refusal(try FingerprintReply(decoding: client.receive(limit: 9) ?? [])) == .notUnderstood)
    }
    try device.expectRelease()
    #expect(
      refusal(try FingerprintReply(decoding: stalled.receive(limit: 9) ?? [])) == .notUnderstood)

    let crowd = try (0..<20).map { _ in try connect() }
    #expect(refusal(try FingerprintReply(decoding: crowd[19].receive(limit: 9) ?? [])) == .busy)
    #expect(refusal(try askAsNobody(device, touching: "mine")) == .noPrints)
    withExtendedLifetime(crowd) {}
  }

  @Test func servesASocketThatSystemdPasses() throws {
    let device = try EnrolledReader()
    try device.reader.startHelper(launcher: [
      "systemd-socket-activate", "--setenv=DBUS_SYSTEM_BUS_ADDRESS",
      "--listen=\(device.reader.socket)",
    ])
    try device.expectRelease()
  }

  @Test func refusesWithNoReader() throws {
    let reader = try VirtualReader(hasReader: false)
    let settings = DeviceSettings(
      stateFolder: reader.bus.folder["state"], fingerprintSocket: reader.socket)
    let entry = FingerprintEntry(store: "one", settings: settings, files: DiskFiles())
    #expect(throws: FingerprintError.noReader) { try entry.enroll { _ in } }
    #expect(
      entry.finding().sentence == "Fingerprint unlock is off. There is no fingerprint reader.")
    withExtendedLifetime(reader) {}
  }
}

@Suite struct FingerprintInstallTests {
  let root: TemporaryFolder

  init() throws { root = try TemporaryFolder() }

  func run(_ verb: String) throws {
    try runProgram([VirtualReader.program, verb, "--root=\(root.path)"])
  }

  func listing() throws -> [String] {
    try runProgram(["find", "\(root.path)", "-type", "f", "-printf", "%P %m\\n"])
      .split(separator: "\n").map(String.init).sorted()
  }

  @Test func installsValidUnitsAndUninstallsEverything() throws {
    try run("install")
    try DiskFiles().makeFolders(root["var/lib/coffer-fingerprint"])
    try DiskFiles().write([1], to: root["var/lib/coffer-fingerprint/secret"])
    try run("install")
    let units = ["service", "socket"].map { "etc/systemd/system/coffer-fingerprint.\($0)" }
    let program = "usr/local/libexec/coffer-fingerprint"
    #expect(
      try listing() == units.map { "\($0) 644" } + [
        "\(program) 755", "var/lib/coffer-fingerprint/secret 600",
      ])
    try runProgram(["cmp", VirtualReader.program, "\(root[program])"])

    // Every unit depends on this target. A misspelt setting is only a warning, so none may print.
    let target = root["etc/systemd/system/sysinit.target"]
    try DiskFiles().write(Array("[Unit]\n".utf8), to: target)
    let verify = #"systemd-analyze verify --root="$0" "$@" 2>&1"#
    let names = ["coffer-fingerprint.socket", "coffer-fingerprint.service"]
    #expect(try runProgram(["sh", "-c", verify + " || echo failed", "\(root.path)"] + names) == "")
    try DiskFiles().remove(target)

    try run("uninstall")
    try run("uninstall")
    #expect(try listing() == [])
  }

  @Test func refusesAFolderThatOthersCanWriteTo() throws {
    try DiskFiles().makeFolders(root["usr/local"])
    try DiskFiles().setMode(of: root["usr/local"], to: 0o775)
    let error = #expect(throws: ProgramFailed.self) { try run("install") }
    #expect(error?.description.contains("can write to \(root["usr/local"]).") == true)
    #expect(try listing() == [])
  }
}

@Test func fingerprintRefusalsAreDistinct() {
  #expect(Set(FingerprintError.allCases.map(\.cause)).count == FingerprintError.allCases.count)
}
