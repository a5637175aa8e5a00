import CofferSystem
import CofferTestSupport
import Glibc
import Testing

/// A file appears whole or not at all, and one reported as written stays written.
struct PublishTests {
  private let old: [UInt8] = [1, 1, 1]
  private let new: [UInt8] = [2, 2, 2, 2, 2]
  private static let faults: [Fault] = [.powerCut, .error(EIO), .errorFromThenOn(ENOSPC)]

  @Test(arguments: faults, [false, true])
  func oneFile(fault: Fault, replacing: Bool) throws {
    let prepared = SimulatedFiles()
    try prepared.putFolder("/a")
    if replacing { try prepared.put(old, at: "/a/file") }
    try expectWholeOrAbsent(["/a/file"], in: prepared, despite: fault) {
      try $0.write(new, to: "/a/file", replacing: replacing)
    }
  }

  @Test(arguments: faults)
  func aFileInNewFolders(fault: Fault) throws {
    try expectWholeOrAbsent(["/a/b/c/file"], in: SimulatedFiles(), despite: fault) {
      try $0.makeFolders("/a/b/c")
      try $0.write(new, to: "/a/b/c/file")
    }
  }

  @Test func foldersThatAKilledProcessMadeAreSyncedByTheNext() throws {
    for step in 0... {
      let first = SimulatedFiles()
      first.inject(.powerCut, atStep: step)
      try? first.makeFolders("/a/b/c")
      let second = first.afterPowerCut(.nothing)
      try second.makeFolders("/a/b/c")
      #expect(try second.afterPowerCut(.everythingUnsynced).exists("/a/b/c"), "step \(step)")
      if !first.faultFired { break }
    }
  }

  @Test(arguments: faults, [(3, true), (18, true), (18, false)])
  func aBatch(fault: Fault, batch: (count: Int, syncsVolume: Bool)) throws {
    let prepared = SimulatedFiles()
    prepared.supportsSyncVolume = batch.syncsVolume
    let paths = (0..<batch.count).map { FilePath("/\($0 % 2)/\($0)") }
    for path in paths { try prepared.putFolder(path.parent) }
    try expectWholeOrAbsent(paths, in: prepared, despite: fault) { files in
      let drafts = try paths.map(files.draft)
      for draft in drafts { try draft.write(new[...]) }
      try files.publish(drafts)
    }
  }

  private func expectWholeOrAbsent(
    _ paths: [FilePath], in prepared: SimulatedFiles, despite fault: Fault,
    _ operation: (SimulatedFiles) throws -> Void
  ) throws {
    let before = prepared.snapshot()
    for step in 0... {
      let files = prepared.copy()
      files.inject(fault, atStep: step)
      let succeeded = errorCode { try operation(files) } == nil
      #expect(succeeded != files.faultFired, "step \(step)")
      for loss in Loss.all(seeds: 4) {
        let found = files.afterPowerCut(loss).snapshot()
        #expect(Set(found.keys).isSubset(of: paths))
        #expect(
          paths.allSatisfy { found[$0] == new || (!succeeded && found[$0] == before[$0]) },
          "step \(step), \(loss)")
      }
      if !files.faultFired {
        #expect(step > 5)
        return
      }
    }
  }
}
