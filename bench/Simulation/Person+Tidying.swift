import CofferKit
import CofferTestSupport

/// Steps that change several items at once.
extension Person {
  /// The model goes on expecting the values that were in use in either item to be in use, and live.
  mutating func merge() throws {
    let logins = try vault.items(recursively: true).filter { $0.type == .login }.sortedByPath
    guard logins.count > 1, let keeper = pick(logins) else { return }
    let others = logins.filter { $0.id != keeper.id }
    let near = others.filter { $0.path.parent == keeper.path.parent }
    let choice = near.isEmpty || step.path == nil && random.number(below: 3) == 0 ? others : near
    let other = choice[random.number(below: choice.count)]
    let (own, taken) = (try willChange(keeper), try willChange(other))
    world.model.willDelete(taken.filter { !$0.isCurrent }, on: step.device, forGood: false)
    // A merge that is refused must leave the model as strict as it was.
    let before = world.model
    world.model.join(own + taken)
    do { try vault.perform(MergeItems([keeper.byID, other.byID])) } catch let error as CofferError
      where error.kind == .conflict
    {
      world.model = before
      throw error
    }
    let isAlike =
      try keeper.isDeviceOnly == other.isDeviceOnly && keeper.fades == other.fades
      && isInLockedFolder(keeper.path) == isInLockedFolder(other.path)
    guard isAlike else { throw CofferError(.failed, "Items of different protection were merged.") }
  }

  mutating func tagAll() throws {
    let all = try vault.items(recursively: true)
    guard let chosen = pick(all) else { return }
    _ = try willChange(chosen)
    try vault.perform(EditItems([chosen.byID], [.addTag("t\(step.number)")]))
  }

  /// Only a value that an import here has saved may go, and none that was saved in its item since.
  mutating func undoImport() throws {
    let imported = world.seen(on: step.device).filter {
      $0.place == .live && world.model.values[$0.value]?.importedOn == step.device
    }
    world.model.willDelete(imported, on: step.device, forGood: false)
    _ = try vault.perform(UndoImport())
  }
}
