import CofferCrypto
import CofferExchange
import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

/// Whatever the JSON export writes, the import reads whole.
struct RoundTripTests {
  let device = TestDevice()
  let vault: Vault

  init() throws { vault = try device.create() }

  @Test(arguments: 0..<12) func aRandomVaultComesBack(seed: Int) throws {
    var life = Life(of: vault, on: device, dice: SeededGenerator(seed: seed))
    for _ in 0..<70 { try life.step() }
    #expect(try vault.everything().joined().count > 20)
    try requireRoundTrip(inPartsOf: 1 + life.dice.number(below: 5000))
  }

  @Test func aLongHistoryComesBack() throws {
    var item = IncomingItem(.login, IncomingItem.Version(title: "Token"))
    item.history = (0...2100).map { number in
      var version = item.current
      version.time = Instant(seconds: 1_700_000_000 + Int64(number))
      version.fields = [("password", Array("token \(number)".utf8)), ("notes", noise(50))]
      return version
    }
    item.current = item.history.removeLast()
    try store(item)
    #expect(try vault.everything().map(\.count) == [2101])
    try requireRoundTrip()
  }

  @Test func manyFieldsAndTagsComeBack() throws {
    var version = IncomingItem.Version(title: "Wide")
    version.fields = (0..<1050).map { ("field \($0)", noise(4, seed: $0)) }
    version.tags = (0..<1050).map { Name("tag \($0)") }
    try store(IncomingItem(.login, version))
    try requireRoundTrip()
  }

  @Test func namesAtTheirLimitThatAreNotTextComeBack() throws {
    let bytes = [UInt8](repeating: 0xff, count: 64 << 10)
    let values = [
      "username": bytes, "urls": bytes + [10, 0xfe], "tags": [0xfe, 10] + bytes.suffix(255),
    ]
    try vault.add("Odd", values.map { .field($0, bytes: $1) })
    let other = try requireRoundTrip()
    for (name, value) in values { #expect(try other.value(of: name, in: "Odd") == value) }
  }

  @Test func aCodeComesBackAtItsCounter() throws {
    try vault.add(
      "Door", type: .otp, [.secret("otpauth://hotp/a?secret=GEZDGNBVGY3TQOJQ&counter=5")])
    for _ in 0..<3 { _ = try vault.code(of: "Door") }
    let other = try requireRoundTrip()
    #expect(try other.text(in: "Door").hasSuffix("counter=8"))
  }

  private func store(_ item: IncomingItem) throws {
    let arrivals = try vault.perform(ImportItems([item], dryRun: false), from: source(of: []))
    #expect(arrivals == [.imported])
  }

  /// - Parameter size: Of the parts in which a pipe brings the export.
  @discardableResult
  private func requireRoundTrip(inPartsOf size: Int = .max) throws -> Vault {
    var export: [UInt8] = []
    let written = try Exporter(Dump(of: vault).visit, as: .json, Exporter.Options()) {
      export += $0
    }.report
    let other = try TestDevice(clock: ManualClock(now: device.clock.now)).create()
    func bring() throws -> ImportReport {
      let (importer, whole) = (Importer(Importer.Options()), ByteStream(export[...]))
      let pipe = ByteStream { try whole.next(atMost: size) }
      try importer.read("export") { try ImportFile(name: "export", stream: pipe) }
      return try importer.finish { other }
    }
    let first = try bring()
    #expect(first.failures.map { "\($0.place): \($0.error)" } == [])
    #expect(first.imported == written.count && first.warnings.isEmpty)
    #expect(try other.everything() == vault.everything())
    let second = try bring()
    #expect((second.imported, second.duplicates) == (0, written.count))
    return other
  }
}

extension Vault {
  /// For each item, a line for each version, with a hash of each of its values and files.
  fileprivate func everything() throws -> [[String]] {
    var all: [[String]] = []
    let failures = try Dump(of: self).visit { dumped in
      let own = dumped.item
      let state = "\(own.type) \(own.trashed != nil) \(own.isDeviceOnly) \(own.fades as Any)"
      guard own.type != .folder else { return all.append(["\(own.path) \(state)"]) }
      all.append(
        try dumped.revisions.map { revision in
          let item = revision.item
          var parts = item.exactTags.map { "#\(Array($0.bytes).hex)" }
          parts += revision.fields.map {
            "\($0.name):\(item.kind(of: $0.name))=\(sha256($0.value ?? []).hex)"
          }
          for file in (item.content == nil ? [] : [Item.File?.none]) + item.attachments {
            var bytes: [UInt8] = []
            try dumped.read(revision.number, file) { bytes += $0 }
            parts.append(
              "\(file?.name ?? "") \((file ?? item.content)?.date as Any) \(sha256(bytes).hex)")
          }
          let open = ([item.exactUsername ?? ""] + item.exactURLs).map { Array($0.bytes).hex }
          return
            "\(item.path) \(state) \(item.created) \(item.modified) \(item.isFavorite) \(open) \(parts.sorted())"
        })
    }
    #expect(failures.isEmpty)
    return all.sorted { $0.lexicographicallyPrecedes($1) }
  }
}

/// Someone who uses a vault at random.
private struct Life {
  private static let words = [
    "a", "\u{e9}", "e\u{301}", "\"\\", "🔑", "\u{1b}[0m", "x/y:z", "content",
  ]

  private static let types: [ItemType] = [.login, .note, .passport, .licence, .bank, .wifi]

  let vault: Vault
  let device: TestDevice
  var dice: SeededGenerator
  private var items: [Item] = []
  private var count = 0

  init(of vault: Vault, on device: TestDevice, dice: SeededGenerator) {
    (self.vault, self.device, self.dice) = (vault, device, dice)
  }

  mutating func step() throws {
    device.clock.advance(by: .seconds(1 + dice.number(below: 100)))
    items = try vault.items(recursively: true).filter { $0.type != .folder }
    guard let item = items.randomElement(using: &dice), dice.number(below: 6) > 0 else {
      return try add()
    }
    let id = ItemPath(item.id)
    switch dice.number(below: 12) {
    case 0: try vault.remove([id])
    case 1: try vault.move([id], to: item.path.parent.appending(title: title()))
    case 2: try vault.restore(revision: 1 + dice.number(below: vault.history(of: id).count), of: id)
    case 3, 4, 5: try attach(to: item)
    case 6 where !item.attachments.isEmpty: try vault.edit(id, [.detach(item.attachments[0].name)])
    case 7 where !item.tags.isEmpty: try vault.edit(id, [.removeTag(item.tags[0])])
    case 8, 9:
      let (name, kind) = (word(), FieldKind.allCases[dice.number(below: FieldKind.allCases.count)])
      try vault.edit(id, [.field(name, word()), .kind(kind, of: name)])
    default: try vault.edit(id, [change(), change()])
    }
  }

  private mutating func add() throws {
    let path = ItemPath(["", "Work", "Work/Deep"][dice.number(below: 3)]).appending(title: title())
    switch dice.number(below: 6) {
    case 0, 1: try vault.put(bytes(), at: path)
    case 2: try vault.makeFolder(path)
    default:
      try vault.add(path, type: Self.types[dice.number(below: Self.types.count)], [change()])
      let tomorrow = device.clock.now.adding(seconds: 86_400)
      let keeping = [Keeping.usual, .usual, .deviceOnly, .fading(tomorrow)][dice.number(below: 4)]
      if keeping != .usual { try vault.perform(EditItem(path, [], keeping: keeping)) }
    }
  }

  private mutating func attach(to item: Item) throws {
    guard item.type != .file else { return try vault.put(bytes(), at: item.path, replacing: true) }
    let name = "scan \(dice.number(below: 3))"
    try device.files.put(bytes(), at: FilePath("/" + name), modified: device.clock.now)
    let replaced = item.attachments.filter { $0.name == name }.map { Change.detach($0.name) }
    try vault.edit(ItemPath(item.id), replaced + [.attach(file: "/" + name)])
  }

  private mutating func change() -> Change {
    switch dice.number(below: 7) {
    case 0: .username(word())
    case 1: .addURL(word())
    case 2: .addTag(word())
    case 3: .favorite(dice.number(below: 2) == 0)
    case 4: .field(["username", "urls", "tags"][dice.number(below: 3)], bytes: dice.bytes(9))
    case 5: .field("raw", bytes: dice.bytes(dice.number(below: 40)))
    default: .field(word(), word())
    }
  }

  private mutating func word() -> String { Self.words[dice.number(below: Self.words.count)] }

  private mutating func title() -> String {
    count += 1
    return "\(word()) \(count)"
  }

  /// Few enough kinds that the same bytes come again.
  private mutating func bytes() -> [UInt8] {
    noise([0, 1, 2, 3, 1000, 70_001][dice.number(below: 6)], seed: dice.number(below: 2))
  }
}
