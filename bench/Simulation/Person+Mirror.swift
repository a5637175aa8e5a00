import CofferCrypto
import CofferExchange
import CofferKit
import CofferKitTestSupport
import CofferSync
import CofferSystem
import CofferTestSupport

/// Steps at the mirror: a device's, and those of a phone, which counts as a fourth.
extension Person {
  private static let phone = 3

  /// Adds the mirror if the device has none, gives it the password that it needs, or else syncs it.
  mutating func useMirror() throws {
    if world.mirror.bytes == nil {
      let document = KeePassDocument(
        id: .random(), named: "Mirror", memory: 1 << 20, at: device.clock.now)
      world.mirror.bytes = try document.sealed(with: world.mirror.key)
      world.mirror.folder = step.seed.isMultiple(of: 3) ? "f0" : .top
    }
    let (index, status) = (step.device, try vault.perform(ListMirrors()).first)
    let before = Set(world.seen(on: index).map(\.value))
    var key = MirrorKey()
    (key.password, key.evenIfWeak) = (Password(world.mirror.password), true)
    guard let status else {
      let added = try world.withMirror(on: index) { vault, file in
        try vault.perform(
          AddMirror(.folder(SharedFile.path), of: file.folder, key: key, evenIfShared: true))
      }
      return try world.note(added.report, on: index, whichHad: before)
    }
    guard
      try status.isSuspended
        || vault.perform(GetMirrorPassword(of: status.target)).bytes != key.password?.bytes
    else {
      _ = try world.syncMirror(on: index)
      return
    }
    let isKnown =
      try vault.perform(GetMirrorPassword(of: status.target)).bytes == key.password?.bytes
    if isKnown {
      let new = "the mirror \(step.number)"
      world.mirror.newPasswords.append(new)
      key.password = Password(new)
    }
    let set = try world.withMirror(on: index) { vault, _ in
      try vault.perform(SetMirrorPassword(of: status.target, to: key))
    }
    try world.note(set.report, on: index, whichHad: before)
  }

  /// The person takes the other devices for lost, and is wrong.
  mutating func stopWaiting() throws {
    guard let status = try vault.perform(ListMirrors()).first, status.isWaiting else {
      throw Pass()
    }
    let (index, connect) = (step.device, world.ways(from: step.device).connector)
    let puttingBack = step.seed.isMultiple(of: 2)
    _ = try world.sync(index)
    let before = Set(try world.survey(index).all.map(\.value))
    let report = try world.withMirror(on: index) { vault, _ in
      try translatingErrors {
        try StopWaiting(at: status.target, puttingBack: puttingBack).run(
          in: vault, through: connect)
      }
    }
    try world.note(report, on: index, whichHad: before, mayWait: false)
  }

  mutating func usePhone() throws {
    guard var document = try world.mirror.open() else { return }
    switch step.act {
    case .phoneKeep:
      world.mirror.stale = world.mirror.bytes
      return
    case .phoneOverwrite:
      // What no device has seen is lost by the phone itself.
      guard let stale = world.mirror.stale else { return }
      (world.mirror.bytes, world.mirror.untaken) = (stale, [])
      return
    case .phoneAdd:
      var version = IncomingItem.Version(title: Name("i\(step.number)"))
      version.fields = [("password", Array("\(step.number)".utf8))]
      document.add(
        version, of: .login, as: .random(), in: group(in: document), created: device.clock.now)
      world.model.items[step.number] = Model.Item(changedOn: [Self.phone])
      type(in: step.number, "password")
    default: try change(&document)
    }
    world.mirror.bytes = try document.sealed(with: world.mirror.key)
  }

  private mutating func change(_ document: inout KeePassDocument) throws {
    let entries = document.entries.sorted { $0.title < $1.title }
    guard !entries.isEmpty, case let node = entries[random.number(below: entries.count)],
      case let values = try document.values(of: node),
      let item = values.first.flatMap({ world.model.values[$0.value]?.item })
    else { throw Pass() }
    subject = node.title
    world.model.items[item]?.changedOn.insert(Self.phone)
    let now = device.clock.now
    switch step.act {
    case .phoneEdit:
      let field = random.number(below: 2) == 0 ? "password" : "notes"
      for old in values where old.field == field {
        world.model.values[old.value]?.isReplaced = true
      }
      var version = try document.version(document.state(of: node), of: node, as: .login)
      version.fields =
        version.fields.filter { $0.name != field } + [(field, Array("\(step.number)".utf8))]
      version.time = now
      try document.update(node.uuid, to: version, of: .login)
      type(in: item, field)
    case .phoneMove: document.move(node.uuid, to: group(in: document), at: now)
    default:
      for (number, value) in world.model.values where value.item == item {
        world.model.values[number]?.isDeleted = true
      }
      guard random.number(below: 3) == 0 else {
        return document.move(node.uuid, to: document.makeBin(at: now), at: now)
      }
      world.mirror.untaken.subtract(try document.values(of: node, history: true).map(\.value))
      document.delete([node.uuid], at: now)
    }
  }

  /// Nothing is expected of the value until a device has met it. It may then be in the trash.
  private mutating func type(in item: Int, _ field: String) {
    world.model.values[step.number] = Model.Value(
      item: item, field: field, isFromPhone: true, isDeleted: true, isErased: true)
    world.mirror.typed.insert(step.number)
    world.mirror.untaken.insert(step.number)
  }

  private mutating func group(in document: KeePassDocument) -> Identifier {
    let groups =
      [document.id] + document.all.filter { $0.isGroup && !document.isBinned($0) }.map(\.uuid)
    return groups[random.number(below: groups.count)]
  }
}
