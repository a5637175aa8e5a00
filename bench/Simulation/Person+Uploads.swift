import CofferKit
import CofferKitTestSupport
import CofferTestSupport

extension Person {
  /// Uploads a file twice in one request. Every other time the tab is hidden meanwhile.
  func upload(at path: ItemPath) throws {
    let file = (path: path, bytes: Sighting.content(step.number))
    let (vault, isHidden) = (vault, step.seed.isMultiple(of: 2))
    let stored = try vault.proceed(HoldLease()).upload([file, file]) {
      if isHidden { try vault.perform(CloseFoldersToOthers()) }
    }
    guard stored.map(\.id) == [stored[0].id, stored[0].id] else {
      throw CofferError(.failed, "\(step.number) is stored twice by one upload.")
    }
  }
}
