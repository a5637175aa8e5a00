import CofferKit
import CofferKitTestSupport
import CofferSync
import CofferSystem
import CofferTestSupport

/// Someone who takes one step at one device, and tells the model beforehand what they mean by it.
struct Person {
  var world: World
  /// What the step was done to, for the log.
  var subject: String?
  let step: Step
  var random: SeededGenerator

  init(taking step: Step, in world: World) {
    (self.world, self.step, random) = (world, step, SeededGenerator(seed: step.seed))
  }

  var vault: Vault { world.seats[step.device].vault }
  var device: TestDevice { world.seats[step.device].device }
  private var folder: ItemPath { ItemPath(step.folder) }
  private var newPath: ItemPath { folder.appending(title: "i\(step.number)") }

  mutating func act() throws {
    switch step.act {
    case .add, .addDeviceOnly, .addFading, .put, .upload, .importItem, .addAnother: try addItem()
    case .merge: try merge()
    case .examine: try examine()
    case .tagAll: try tagAll()
    case .undoImport: try undoImport()
    case .arrange: try arrange()
    case .renameAlbum: try renameAlbum()
    case .keepOneCopy: try keepOneCopy()
    case .addSidecar: try addSidecar()
    case .applySidecars: try applySidecars()
    case .replace, .attach, .edit, .editAtLength, .count, .favorite, .revert, .resolve:
      try changeItem()
    case .forget: try forget()
    case .refuseToGit: try refuseToGit()
    case .deviceOnly, .fade, .keep: try changeKeeping()
    case .move, .moveFolder: try move()
    case .rename: try rename()
    case .trash, .purge, .emptyTrash: try delete()
    case .erase: try erase()
    case .untrash, .untrashAll: try untrash()
    case .protect, .unprotect, .folderPassword: try changeLock()
    case .openFolders:
      try world.open(
        world.folderPasswords.filter { _ in step.path != nil || random.number(below: 4) > 0 },
        on: step.device)
    case .lockFolders: try vault.lock()
    case .compact: try vault.compact()
    case .discreet, .addRoom, .settle, .shuffle: try changeRoom()
    case .repair: _ = try vault.repair()
    case .password, .rotate, .revoke, .newWords: try changeKey()
    case .phrase: try addPhrase()
    case .takeOffers: try world.takeOffers(on: step.device)
    case .backUp, .restore: try useArchive()
    case .sync, .prune:
      try world.sync(
        step.device, pruning: step.act == .prune, using: &random, isWhole: step.path != nil)
    case .mirror: try useMirror()
    case .stopWaiting: try stopWaiting()
    case .phoneAdd, .phoneEdit, .phoneMove, .phoneDelete, .phoneKeep, .phoneOverwrite:
      try usePhone()
    case .pair: try pairOrRevoke()
    case .send, .beginSending: try sendFromPhone()
    case .sendAgain: try sendWhatIsThere()
    case .wait:
      world.wait(days: step.path.flatMap { Int($0) } ?? [1, 3, 16, 31][random.number(below: 4)])
    case .setClock:
      let days =
        step.path.flatMap { Int($0) } ?? [-400, -40, -1, 1, 40, 400][random.number(below: 6)]
      device.clock.now = device.clock.now.adding(seconds: Int64(days * 86_400))
      device.clock.isSynchronized = step.path != nil || random.number(below: 2) == 0
    }
  }

  // MARK: Items

  private var fading: Keeping { .fading(device.clock.now.adding(seconds: 2 * 86_400)) }

  private mutating func addItem() throws {
    let keeping =
      step.act == .addDeviceOnly ? .deviceOnly : step.act == .addFading ? fading : .usual
    var item = Model.Item(changedOn: [step.device])
    if keeping != .usual { item.takenOn = [step.device] }
    world.model.items[step.number] = item
    // An upload aims at the path of a file that is there, and must leave that as it is. So does
    // another account at that of a login.
    let aim: ItemType? = step.act == .upload ? .file : step.act == .addAnother ? .login : nil
    let taken = try aim.map { type in try vault.items(recursively: true).filter { $0.type == type }
    }
    let path = (taken?.isEmpty == false ? pick(taken ?? []) : nil)?.path.plain ?? newPath
    try willSave(
      [.put, .upload].contains(step.act) ? "content" : "password", in: step.number, at: path,
      isLocal: keeping != .usual)
    if step.act == .importItem { world.model.values[step.number]?.importedOn = step.device }
    let isInOpenFolder = world.model.values[step.number]?.isLocked == true
    do { try save(at: path, keeping: keeping) } catch let error as CofferError
      where error.kind == .conflict || error.kind == .locked && isInOpenFolder
    {
      throw CofferError(.failed, "A free path in an open folder is refused. \(error)")
    }
    world.saved = step.number
  }

  private func save(at path: ItemPath, keeping: Keeping) throws {
    switch step.act {
    case .put: try vault.put(Sighting.content(step.number), at: path)
    case .upload: try upload(at: path)
    case .addAnother:
      let changes: [Change] = [.secret("\(step.number)"), .username("u\(step.number)")]
      do { _ = try vault.perform(AddItem(path, type: .login, changes, another: true)) } catch let
        error
        as CofferError where error.kind == .conflict
      {
        // A file or a folder may have that path too.
        throw Pass()
      }
    case .importItem: try vault.import("\(step.number)", at: path)
    default:
      _ = try vault.perform(
        AddItem(path, type: .login, [.secret("\(step.number)")], keeping: keeping, replacing: false)
      )
    }
  }

  /// A host refuses git a login. That keeps it from git, and changes nothing of the item.
  private mutating func refuseToGit() throws {
    let logins = try vault.items(recursively: true).filter {
      $0.type == .login && $0.fields.contains("password")
    }
    guard let item = pick(logins) else { return }
    let login = GitLogin(url: "https://git\(step.number).example", username: nil, password: nil)
    _ = try willChange(item)
    let before = try vault.edit(item.byID, [.addURL(login.url)])
    try vault.perform(RejectGitLogin(login))
    guard try vault.perform(FindGitLogin(for: login)).login == nil,
      try vault.item(at: item.byID) == before
    else { throw CofferError(.failed, "A refusal has not held, or has changed the login.") }
  }

  private mutating func changeItem() throws {
    let all = try vault.items(recursively: true).filter {
      step.act == .resolve
        ? !$0.conflicts.isEmpty : step.act == .replace ? $0.type == .file : $0.type != .folder
    }
    guard let item = pick(all) else { return }
    let seen = try willChange(item)
    func willSet(_ field: String) throws {
      guard let first = seen.first.flatMap({ world.model.values[$0.value] }) else { throw Pass() }
      for old in seen where world.model.values[old.value]?.field == field {
        world.model.values[old.value]?.isReplaced = true
      }
      try willSave(field, in: first.item, at: item.path, isLocal: item.isDeviceOnly)
    }
    switch step.act {
    case .favorite:
      try vault.edit(item.byID, [.favorite(!item.isFavorite)])
      return
    case .count:
      if !item.fields.contains("otp") {
        try vault.edit(item.byID, [.field("otp", "otpauth://hotp/a?secret=GEZDGNBV&counter=0")])
      }
      _ = try vault.code(of: item.byID)
      return
    case .revert, .resolve:
      for old in seen { world.model.values[old.value]?.isReplaced = true }
      let choice = 1 + random.number(below: 2)
      _ =
        try step.act == .revert
        ? vault.restore(revision: choice, of: item.byID) as Any
        : vault.resolve(item.byID, field: item.conflicts[0], choice: choice)
      return
    case .replace:
      guard !item.isDeviceOnly, try vault.item(at: item.path.plain).id == item.id else { return }
      try willSet("content")
      let content = Sighting.content(step.number, size: step.isAlike ? item.content?.size : nil)
      try vault.put(content, at: item.path.plain, replacing: true)
    case .attach:
      try willSet("attachment \(step.number)")
      let content = Sighting.content(step.number)
      if step.seed.isMultiple(of: 2) {
        let request = AttachStream(named: Name("\(step.number)"), to: item.byID)
        _ = try vault.perform(request, from: source(of: content[...]))
      } else {
        try device.files.put(content, at: FilePath("/\(step.number)"))
        try vault.edit(item.byID, [.attach(file: "/\(step.number)")])
      }
    default:
      let field =
        item.type == .file || step.path == nil && random.number(below: 2) == 0
        ? "notes" : "password"
      try willSet(field)
      // So long a value ends a chapter of its record.
      let zeros = String(repeating: "0", count: step.act == .editAtLength ? 17_000 : 0)
      try vault.edit(item.byID, [.field(field, zeros + "\(step.number)")])
    }
    world.saved = step.number
  }

  /// Only what has been replaced may go, and only here at once.
  private mutating func forget() throws {
    guard let item = pick(try vault.items(recursively: true).filter { $0.type != .folder }) else {
      return
    }
    let earlier = try willChange(item).filter {
      !$0.isCurrent || world.model.values[$0.value]?.isReplaced == true && !item.conflicts.isEmpty
    }
    let kept = step.path == nil && random.number(below: 3) == 0 ? 1 : 0
    world.model.willDelete(earlier, on: step.device, forGood: true)
    try vault.forgetHistory(of: item.byID, keeping: kept)
    for sighting in earlier where kept == 0 && !sighting.isCurrent {
      world.model.values[sighting.value]?.purgedOn = step.device
    }
  }

  private mutating func changeKeeping() throws {
    let all = try vault.items(recursively: true).filter {
      $0.type != .folder && (step.act != .keep || $0.isDeviceOnly)
    }
    guard let item = pick(all) else { return }
    let (seen, index, act) = (try willChange(item), step.device, step.act)
    world.model.mark(seen) {
      $0.takenOn.insert(index)
      if act == .fade { $0.wasMadeFading = true }
      if item.isDeviceOnly && act != .fade { $0.wasReturned = true }
    }
    try vault.keep(item.byID, step.act == .keep ? .usual : step.act == .fade ? fading : .deviceOnly)
  }

  // MARK: Places

  /// An item may go together with all others of its title, and then none may replace another.
  private mutating func move() throws {
    let all = try vault.items(recursively: true).filter {
      ($0.type == .folder) == (step.act == .moveFolder)
    }
    guard let item = pick(all) else { return }
    let isWithTwins = step.act == .move && (step.path != nil || random.number(below: 2) == 0)
    let moving = isWithTwins ? all.filter { $0.path.title == item.path.title } : [item]
    for item in moving { _ = try willChange(item) }
    try vault.move(
      moving.map(\.byID), to: moving.count > 1 ? folder : folder.appending(title: item.path.title),
      replacing: isWithTwins)
  }

  /// Gives an item the title of another, or its whole path. What is in the way goes to the trash.
  private mutating func rename() throws {
    let all = try vault.items(recursively: true).filter { $0.type != .folder }.sortedByPath
    guard all.count > 1, let item = pick(all) else { return }
    let other = all.filter { $0.id != item.id }[random.number(below: all.count - 1)].path.plain
    let isInPlace = step.path != nil || random.number(below: 2) == 0
    let path = isInPlace ? item.path.parent.appending(title: other.title) : other
    _ = try willChange(item)
    // As in the app, where nothing makes way.
    if isInPlace, step.path == nil, step.seed.isMultiple(of: 2) {
      _ = try vault.perform(RenameItem(item.byID, to: Name(other.title)))
      return
    }
    for occupant in all where occupant.path == path && path != item.path {
      let seen = try world.contents(of: occupant, on: step.device)
      world.model.willDelete(seen, on: step.device, forGood: false)
    }
    try vault.move([item.byID], to: path, replacing: true)
  }

  // MARK: The trash

  private mutating func delete() throws {
    guard step.act != .emptyTrash else {
      world.model.willDelete(
        world.seen(on: step.device).filter { $0.place != .live }, on: step.device, forGood: true)
      try vault.emptyTrash()
      return
    }
    let isPurge = step.act == .purge
    let trash = isPurge ? try vault.trash(recursively: true) : []
    guard let item = pick(try trash + vault.items(recursively: true)) else { return }
    if trash.contains(item), step.path != nil || random.number(below: 2) == 0 {
      let meant = trash.filter { $0.path == item.path }
      if meant.allSatisfy({ $0.type != .folder }) { return try purge(meant, at: item.path.plain) }
    }
    let seen = try world.contents(of: item, on: step.device)
    guard !item.isInOwnTrash else {
      world.model.willDelete(seen.map(\.asKept), on: step.device, forGood: true)
      try vault.remove([item.byID], recursively: true, purging: true)
      return
    }
    world.model.willDelete(seen, on: step.device, forGood: isPurge)
    if isPurge, step.device == Neighbour.device, step.path == nil, item.type != .folder,
      item.trashed == nil, step.seed.isMultiple(of: 2)
    {
      try Neighbour.take(item, from: vault, on: device)
    } else {
      try vault.remove([item.byID], recursively: true, purging: isPurge)
    }
    guard isPurge, item.type != .folder else { return }
    for sighting in seen { world.model.values[sighting.value]?.purgedOn = step.device }
  }

  /// By the id of something that is in the trash, or was when its list was drawn.
  private mutating func erase() throws {
    let trash = try vault.trash(recursively: true)
    guard let item = pick(try trash + vault.items(recursively: true)) else { return }
    if let meant = trash.first(where: { $0.id == item.id }) {
      let seen = try world.contents(of: meant, on: step.device)
      world.model.willDelete(
        meant.isInOwnTrash ? seen.map(\.asKept) : seen, on: step.device, forGood: true)
    }
    try vault.perform(EraseFromTrash(id: item.id))
  }

  /// By their path, which a live item may have too.
  private mutating func purge(_ trashed: [Item], at path: ItemPath) throws {
    for item in trashed {
      let seen = try world.contents(of: item, on: step.device)
      world.model.willDelete(
        item.isInOwnTrash ? seen.map(\.asKept) : seen, on: step.device, forGood: true)
    }
    try vault.remove([path], purging: true)
  }

  private mutating func untrash() throws {
    let item = step.act == .untrash ? pick(try vault.trash(recursively: true)) : nil
    guard item != nil || step.act == .untrashAll else { return }
    let (seen, index) = (
      try (world.seen(on: step.device) + vault.sightings()).filter { $0.place != .live },
      step.device
    )
    let meant = seen.filter { item == nil || item?.type == .folder || $0.id == item?.id }
    world.model.mark(meant) { $0.changedOn.insert(index) }
    world.model.mark(meant.filter { $0.place == .ownTrash }) { $0.wasRestored = true }
    let isElsewhere = step.path == nil && random.number(below: 3) == 0
    if let item, !isElsewhere, step.path == nil, step.seed.isMultiple(of: 2) {
      _ = try vault.perform(UndoRemoval(of: [item.byID]))
      return
    }
    try vault.restore(item?.byID ?? .top, to: item != nil && isElsewhere ? newPath : nil)
  }

  // MARK: Telling the model

  /// There is nothing to do the step to.
  struct Pass: Error {}

  private mutating func willSave(_ field: String, in item: Int, at path: ItemPath, isLocal: Bool)
    throws
  {
    world.model.values[step.number] = Model.Value(
      item: item, field: field, home: isLocal ? step.device : nil,
      isLocked: try isInLockedFolder(path))
  }

  func isInLockedFolder(_ path: ItemPath) throws -> Bool {
    try vault.items(recursively: true).contains {
      $0.isProtected && !$0.isLocked && path.names.starts(with: $0.path.names)
    }
  }

  mutating func willChange(_ item: Item) throws -> [Sighting] {
    let (seen, index) = (
      try world.contents(of: item, on: step.device).filter { $0.place != .ownTrash }, step.device
    )
    world.model.mark(seen) { $0.changedOn.insert(index) }
    return seen
  }

  mutating func pick(_ items: [Item]) -> Item? {
    let sorted = items.sorted { "\($0.path.plain)" < "\($1.path.plain)" }
    let item =
      step.path.map { path in sorted.first { "\($0.path.plain)" == path } }
      ?? (sorted.isEmpty ? nil : sorted[random.number(below: sorted.count)])
    subject = item.map {
      "\($0.path)\($0.isInOwnTrash ? " (own trash)" : $0.trashed == nil ? "" : " (trash)")"
    }
    return item
  }
}

extension Vault {
  fileprivate func keep(_ path: ItemPath, _ keeping: Keeping) throws {
    try perform(EditItem(path, [], keeping: keeping))
  }

  fileprivate func `import`(_ password: String, at path: ItemPath) throws {
    var item = IncomingItem(.login, IncomingItem.Version(title: Name(path.title)))
    (item.folder, item.current.fields) = (path.parent.names, [("password", Array(password.utf8))])
    let arrivals = try perform(ImportItems([item], dryRun: false), from: source(of: []))
    if case .failed(let error)? = arrivals.first { throw error }
  }
}
