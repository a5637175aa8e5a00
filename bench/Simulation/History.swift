import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport

/// Three devices that have just joined one remote. Each history starts from a copy.
struct Start: Sendable {
  let devices: [TestDevice]
  let files: [String: [UInt8]]

  init() throws {
    let remote = TestRemote()
    devices = (0..<3).map { _ in TestDevice() }
    let first = try devices[0].create()
    try first.add(remote)
    try first.sync(remote)
    for device in devices.dropFirst() { try device.join(remote, like: first).sync(remote) }
    files = remote.files
  }
}

/// Three devices at work in random order, with crashes and wrong clocks. The seed fixes the choices;
/// keys and ids are as random as ever.
struct History {
  enum Act: CaseIterable {
    case add, put, edit, move, moveFolder, trash, purge, compact, sync, carry, setClock
  }

  private static let acts =
    Act.allCases + [.add, .edit, .edit, .put, .sync, .sync, .sync, .sync, .carry, .carry]

  private var random: SeededGenerator
  private var devices: [TestDevice]
  private var vaults: [Vault]
  private let carrier: Carrier?
  private let remotes: [TestRemote]
  private(set) var model = Model()
  private(set) var crashes = 0
  private var log: [String] = []

  init(seed: Int, from start: Start) throws {
    random = SeededGenerator(seed: seed)
    devices = start.devices.map { $0.copy() }
    vaults = try devices.map { try $0.unlock() }
    carrier = seed.isMultiple(of: 2) ? Carrier(files: start.files, devices: 3) : nil
    remotes = carrier?.folders ?? Array(repeating: TestRemote(files: start.files), count: 3)
  }

  /// Returns what went wrong, if anything, followed by what was done.
  mutating func run(steps: Int) throws -> [String] {
    var faults: [String] = []
    do {
      for _ in 0..<steps { try step() }
      faults = try settle()
    } catch {
      faults = ["\(error)"]
    }
    return faults.isEmpty ? [] : faults + log
  }

  private mutating func step() throws {
    let (index, act) = (random.number(below: 3), Self.acts[random.number(below: Self.acts.count)])
    let (files, crash) = (devices[index].files, random.number(below: 12))
    if crash == 0 { files.inject(.powerCut, atStep: files.steps + random.number(below: 40)) }
    if crash == 1 { remotes[index].stepsLeft = random.number(below: 6) }
    log.append("\(log.count): device \(index) \(act)\(crash < 2 ? ", crash \(crash)" : "")")
    do { try perform(act, on: index) } catch let error as CofferError
      where files.faultFired && crash == 0 || [.invalid, .conflict].contains(error.kind)
    {}
    remotes[index].stepsLeft = nil
    guard crash == 0 else { return }
    crashes += 1
    devices[index] = devices[index].afterPowerCut(.seeded(random.number(below: 1000)))
    vaults[index] = try devices[index].unlock()
  }

  private mutating func perform(_ act: Act, on index: Int) throws {
    let (vault, text) = (vaults[index], "v\(log.count)")
    let all = try vault.items(recursively: true)
    let item = pick(all.filter { $0.type != .folder })
    let folder = ItemPath(
      names: (0..<random.number(below: 3)).map { _ in Name("f\(random.number(below: 3))") })
    if let item, item.type == .file, act == .edit || act == .move,
      (try? vault.bytes(of: item.byID)) == nil
    {
      model.excused.insert(item.id)
    }
    switch (act, item) {
    case (.add, _):
      model.saved(
        text, in: try vault.add(folder.appending(Name(text)), [.secret(text)]).id, field: "password"
      )
    case (.put, _):
      try vault.put(Model.content(text), at: folder.appending(Name(text)))
      model.saved(text, in: try vault.item(at: folder.appending(Name(text))).id, field: nil)
    case (.edit, let item?):
      let field = item.type == .file || random.number(below: 2) == 0 ? "notes" : "password"
      try model.willOverrule(field, of: item, in: vault)
      try vault.edit(item.byID, [.field(field, text)])
      model.saved(text, in: item.id, field: field)
    case (.move, let item?): try vault.move([item.byID], to: folder.appending(Name(text)))
    case (.moveFolder, _):
      guard let moved = pick(all.filter { $0.type == .folder }), let title = moved.path.names.last
      else { return }
      try vault.move([moved.path], to: folder.appending(title))
    case (.trash, _), (.purge, _):
      guard let target = pick(all) else { return }
      let inside =
        target.type == .folder ? try vault.items(in: target.path, recursively: true) : [target]
      for item in inside where item.type != .folder {
        try model.willOverrule(nil, of: item, in: vault)
      }
      try vault.remove(
        [target.type == .folder ? target.path : target.byID], recursively: true,
        purging: act == .purge)
    case (.compact, _):
      // It refuses to call its work done while blocks have yet to arrive.
      do { try vault.compact() } catch let error as CofferError where error.kind == .damaged {}
    case (.sync, _):
      carrier?.carry(to: index, using: &random)
      log[log.count - 1] += " \(try vault.sync(remotes[index]).failures)"
    case (.carry, _): carrier?.carry(to: index, using: &random)
    case (.setClock, _):
      let days = [-400, -1, 1, 40, 400][random.number(below: 5)]
      devices[index].clock.now = devices[index].clock.now.adding(seconds: Int64(days * 86_400))
    case (_, nil): break
    }
  }

  /// Has every device sync until a whole round moves nothing, and then compares them.
  private func settle() throws -> [String] {
    var reports: [SyncReport] = []
    for _ in 0..<10
    where reports.isEmpty || reports.contains(where: { $0.sent > 0 || $0.changed > 0 }) {
      reports = try vaults.indices.map { index in
        carrier?.carryAll()
        return try vaults[index].sync(remotes[index])
      }
    }
    var faults = reports.contains { $0.sent > 0 || $0.changed > 0 } ? ["syncing never ends"] : []
    let listings = try vaults.map { try $0.items(recursively: true) }
    if listings.contains(where: { $0 != listings[0] }) { faults.append("the devices differ") }
    for (vault, report) in zip(vaults, reports) {
      faults += try model.faults(in: vault)
      guard model.excused.isEmpty else { continue }
      faults += report.problems.map(\.description)
      if try !vault.verify().isSound { faults.append("a store is damaged") }
    }
    return faults
  }

  private mutating func pick(_ items: [Item]) -> Item? {
    items.isEmpty ? nil : items[random.number(below: items.count)]
  }
}
