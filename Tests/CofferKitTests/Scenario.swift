import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

/// One operation, on a store that is prepared for it, to be interrupted in every way.
enum Scenario: CaseIterable {
  case add, addWithFold, attach, put, putMoving, changePassword, purge, compact, repair

  static let newPassword = "battery staple"
  static let originals: [FilePath: [UInt8]] = [
    "/in/a": noise(17_000, seed: 1), "/in/sub/b": noise(300, seed: 2),
  ]

  func prepare() throws -> TestDevice {
    let device = TestDevice()
    let vault = try device.create()
    try vault.add("old", [.secret("kept")])
    try vault.put(noise(2000), at: "file")
    for (path, bytes) in Self.originals { try device.files.put(bytes, at: path) }
    switch self {
    case .purge:
      try vault.add("doomed", [.secret("gone")])
      try vault.fold()
    case .changePassword:
      // The trash is purged in passing, which is one commit more that can fail.
      try vault.add("expired", [])
      try vault.remove(["expired"])
      device.clock.advance(seconds: 31 * 86_400)
      try device.store.dayKeys.advance { _ in true }
    case .compact:
      for name in ["x", "y"] { try vault.put(noise(3000, seed: 3), at: ItemPath(name)) }
      try vault.remove(["y"], purging: true)
    case .repair:
      try vault.fold()
      for kind in [BlockKind.slot, .root, .segment] {
        try device.files.delete(vault.files(kind)[0])
      }
      try device.files.put(
        device.files.contents(of: vault.files(.data)[0]) + [0], at: vault.files(.data)[0])
    default: break
    }
    _ = try device.files.syncVolume(of: "/")
    return device
  }

  /// Returns whether all of it was reported as done.
  func run(_ vault: Vault) throws -> Bool {
    switch self {
    case .add: try vault.add("Work/new", [.secret("fresh")])
    case .addWithFold: try vault.add("big", [.field("notes", bytes: noise(17_000))])
    case .attach: try vault.edit("old", [.attach(file: "/in/sub/b")])
    case .put: return try vault.put(["/in"]).failures.isEmpty
    case .putMoving: return try vault.put(["/in"], moving: true).failures.isEmpty
    case .changePassword: try vault.changePassword(to: Password(Self.newPassword))
    case .purge: try vault.remove(["doomed"], purging: true)
    case .compact: try vault.compact()
    case .repair: return try vault.repair().after.isSound
    }
    return true
  }

  /// What a vault holds, but for the item whose time in the trash is up.
  static func state(of vault: Vault) throws -> [String] {
    try vault.summary().filter { !$0.hasPrefix("expired") }
  }
}

/// A scenario with the states before and after it.
struct Trial {
  let scenario: Scenario
  let prepared: TestDevice
  private let old: [String]
  private let new: [String]

  init(_ scenario: Scenario) throws {
    self.scenario = scenario
    prepared = try scenario.prepare()
    let vault = try prepared.copy().open()
    old = try Scenario.state(of: vault)
    try #require(try scenario.run(vault))
    new = try Scenario.state(of: vault)
  }

  /// Opens the vault with the one password that does, and says whether that is the new one.
  func open(_ device: TestDevice, _ note: Comment) throws -> (vault: Vault, isNew: Bool) {
    guard scenario == .changePassword else { return (try device.open(), false) }
    let other = device.copy()
    let (first, second) = (try? device.open(), try? other.open(Scenario.newPassword))
    try #require((first == nil) != (second == nil), note)
    return (try first ?? device.open(Scenario.newPassword), first == nil)
  }

  /// Checks that the old state or the new one is there whole, and that a rerun ends in the new.
  ///
  /// - Parameter isSaved: What was reported, if it was either.
  func check(_ device: TestDevice, isSaved: Bool?, _ note: Comment) throws {
    let (vault, hasNewPassword) = try open(device, note)
    let state = try Scenario.state(of: vault)
    #expect(state == old || state == new, note)
    if isSaved == true { #expect(state == new, note) }
    if scenario == .changePassword {
      #expect(isSaved == nil || isSaved == hasNewPassword, note)
      let owned =
        try [BlockKind.slot, .root, .data].flatMap(vault.files)
        + vault.storage.signs.own.map(vault.heap.path(of:))
      #expect(Set(device.blocks) == Set(owned), "an orphan slot: \(note)")
    } else if isSaved == false && old != new {
      #expect(state == old, note)
    }
    for (path, bytes) in Scenario.originals where (try? device.files.contents(of: path)) != bytes {
      #expect(scenario == .putMoving && state == new, "\(path) is lost: \(note)")
    }
    let report = try vault.verify()
    #expect(scenario == .repair && isSaved != true ? report.losses.isEmpty : report.isSound, note)

    let isDone =
      switch scenario {
      case .changePassword: hasNewPassword
      case .putMoving: try !device.files.exists("/in")
      case .put, .compact, .repair: false
      default: state == new
      }
    guard !isDone else { return }
    #expect(try scenario.run(vault), note)
    #expect(try Scenario.state(of: vault) == new, note)
    if scenario == .putMoving { #expect(device.files.paths(under: "/in").isEmpty, note) }
    if scenario == .compact { #expect(try vault.files(.data).count == 1, note) }
  }
}
