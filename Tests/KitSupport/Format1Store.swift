import CofferBlocks
import CofferKit
import CofferSystem
import CofferTestSupport

/// The store that the first release wrote, in `Tests/Fixtures/format-1`.
package enum Format1Store {
  private static let folder = FilePath(#filePath).parent.parent.appending("Fixtures/format-1")

  /// One of the files in `secrets`, such as `password`.
  package static func secret(_ name: String) throws -> String {
    let bytes = try DiskFiles().readAll(folder.appending("secrets").appending(name))
    return String(decoding: bytes.prefix { $0 != UInt8(ascii: "\n") }, as: UTF8.self)
  }

  /// A device that knows its Secret Key, with a copy of it that nothing has upgraded yet.
  package static func device() throws -> TestDevice {
    let device = TestDevice()
    try copy(folder.appending("store"), to: TestDevice.folder, on: device.files)
    let untouched = device.copy()
    try device.store.remember(SecretKey(words: secret("words")))
    try device.files.delete(TestDevice.folder)
    try device.overlay(untouched)
    return device
  }

  private static func copy(_ source: FilePath, to target: FilePath, on files: SimulatedFiles) throws
  {
    let disk = DiskFiles()
    guard try disk.status(of: source, followingLinks: true)?.kind == .folder else {
      return try files.put(disk.readAll(source), at: target, modified: Heap.fixedTime)
    }
    for name in try disk.list(source) {
      try copy(source.appending(name), to: target.appending(name), on: files)
    }
  }
}
