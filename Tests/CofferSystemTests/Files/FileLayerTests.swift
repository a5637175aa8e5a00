import CofferSystem
import CofferTestSupport
import Glibc
import Testing

/// One suite for every file layer, which also holds the simulation to the real thing.
struct FileLayerTests {
  enum Layer: CaseIterable { case simulated, disk, diskWithNamedDrafts }

  /// A layer, and an empty folder in it.
  final class Site {
    let files: any FileLayer
    let root: FilePath
    private let folder: TemporaryFolder?

    init(_ layer: Layer) throws {
      folder = layer == .simulated ? nil : try TemporaryFolder()
      files = layer == .simulated ? SimulatedFiles() : DiskFiles(usesUnnamedFiles: layer == .disk)
      root = folder?.path ?? "/site"
      try files.makeFolders(root)
    }

    subscript(name: String) -> FilePath { root.appending(name) }

    func names() throws -> [String] { try files.list(root).map(\.printable).sorted() }

    func link(_ name: String, to target: String) throws {
      if let files = files as? SimulatedFiles {
        try files.putLink(at: self[name], to: FilePath(target))
      } else {
        try #require(symlink(target, self[name].description) == 0)
      }
    }
  }

  @Test(arguments: Layer.allCases)
  func aFileComesBackWithItsTime(layer: Layer) throws {
    let site = try Site(layer)
    let time = Instant(seconds: 1_000_000_000, nanoseconds: 123_456_789)
    try site.files.write([1, 2, 3], to: site["a"], time: time)
    let status = try #require(try site.files.status(of: site["a"], followingLinks: false))
    #expect(status.kind == .file && status.size == 3 && status.modified == time)
    #expect(try site.files.open(site["a"]).status() == status)
    #expect(try site.files.read(site["a"], limit: 3) == [1, 2, 3])
    #expect(try site.files.read(site["a"], limit: 2) == nil)
    #expect(try site.names() == ["a"])
  }

  @Test(arguments: Layer.allCases)
  func readsFillTheirRangeAndStopAtTheEnd(layer: Layer) throws {
    let site = try Site(layer)
    try site.files.write([1, 2, 3, 4, 5], to: site["a"])
    let file = try site.files.open(site["a"])
    var buffer: [UInt8] = [9, 9, 9, 9]
    #expect(try file.read(into: &buffer, 1..<3, at: 1) == 2)
    #expect(buffer == [9, 2, 3, 9])
    #expect(try file.read(into: &buffer, 0..<4, at: 4) == 1)
    #expect(try file.read(into: &buffer, 0..<4, at: 99) == 0)
    #expect(buffer == [5, 2, 3, 9])
  }

  @Test(arguments: Layer.allCases)
  func aDraftAppearsOnlyWhenNamed(layer: Layer) throws {
    let site = try Site(layer)
    do {
      let (kept, dropped) = (try site.files.draft(site["a"]), try site.files.draft(site["b"]))
      try dropped.write([0])
      try kept.write([1])
      try kept.write([2, 3])
      #expect(try !site.files.exists(site["a"]))
      try kept.name(replacing: false)
    }
    #expect(try site.names() == ["a"])
    #expect(try site.files.readAll(site["a"]) == [1, 2, 3])
  }

  @Test(arguments: Layer.allCases)
  func aTakenNameIsReplacedOnlyOnRequest(layer: Layer) throws {
    let site = try Site(layer)
    try site.files.write([1], to: site["a"])
    let old = try site.files.open(site["a"])
    #expect(errorCode { try site.files.write([2], to: site["a"]) } == EEXIST)
    #expect(try site.files.readAll(site["a"]) == [1])
    try site.files.write([3, 4], to: site["a"], replacing: true)
    #expect(try site.files.readAll(site["a"]) == [3, 4])
    #expect(try old.status().size == 1)
    #expect(try old.status().identity != site.files.open(site["a"]).status().identity)
    #expect(try site.names() == ["a"])
  }

  @Test(arguments: Layer.allCases)
  func writingNeverGoesThroughALink(layer: Layer) throws {
    let site = try Site(layer)
    try site.link("link", to: "target")
    #expect(errorCode { try site.files.write([1], to: site["link"]) } == EEXIST)
    try site.files.write([1], to: site["link"], replacing: true)
    #expect(try site.files.status(of: site["link"], followingLinks: false)?.kind == .file)
    #expect(try site.names() == ["link"])
  }

  @Test(arguments: Layer.allCases, [3, 20])
  func oneTakenNameDoesNotStopABatch(layer: Layer, count: Int) throws {
    let site = try Site(layer)
    try site.files.write([99], to: site["1"])
    var refused: [FilePath] = []
    do {
      let drafts = try (0..<count).map { index in
        let draft = try site.files.draft(site["\(index)"])
        try draft.write([UInt8(index)])
        return draft
      }
      try site.files.publish(drafts) { draft, _ in refused.append(draft.path) }
    }
    #expect(refused == [site["1"]])
    #expect(try site.names().count == count)
    for index in 0..<count {
      #expect(try site.files.readAll(site["\(index)"]) == [index == 1 ? 99 : UInt8(index)])
    }
  }

  @Test(arguments: Layer.allCases)
  func foldersAreMadeAndRemoved(layer: Layer) throws {
    let site = try Site(layer)
    try site.files.makeFolders(site["a/b/c"])
    #expect(try !site.files.makeFolder(site["a"]))
    #expect(try !site.files.removeEmptyFolder(site["a/b"]))
    #expect(try site.files.removeEmptyFolder(site["a/b/c"]))
    #expect(try !site.files.removeEmptyFolder(site["a/b/c"]))
    #expect(try !site.files.removeEmptyFolder(site["x/y"]))
    #expect(try site.files.list(site["a/b"]).isEmpty)
  }

  @Test(arguments: Layer.allCases)
  func aNewNameChangesItsFoldersTime(layer: Layer) throws {
    let site = try Site(layer)
    let time = Instant(seconds: 86_400)
    try site.files.setTime(of: site.root, to: time)
    #expect(try site.files.status(of: site.root, followingLinks: true)?.modified == time)
    try site.files.write([], to: site["a"])
    #expect(
      try #require(try site.files.status(of: site.root, followingLinks: true)).modified > time)
  }

  @Test(arguments: Layer.allCases)
  func aRemovedFileStaysReadableWhileOpen(layer: Layer) throws {
    let site = try Site(layer)
    try site.files.write([7], to: site["a"])
    let file = try site.files.open(site["a"])
    try site.files.remove(site["a"])
    try site.files.remove(site["a"])
    try site.files.syncFolder(site.root)
    var buffer: [UInt8] = [0]
    #expect(try file.read(into: &buffer, 0..<1, at: 0) == 1 && buffer == [7])
    #expect(try site.names() == [])
  }

  @Test(arguments: Layer.allCases)
  func linksAreFollowedOnRequest(layer: Layer) throws {
    let site = try Site(layer)
    try site.files.makeFolders(site["a/b"])
    try site.files.write([1], to: site["a/file"])
    try site.link("near", to: "a/b")
    try site.link("far", to: site["a/file"].description)
    try site.link("dangling", to: "nowhere")
    try site.link("loop", to: "loop")
    #expect(try site.files.status(of: site["near"], followingLinks: false)?.kind == .link)
    #expect(try site.files.status(of: site["near"], followingLinks: true)?.kind == .folder)
    #expect(try site.files.resolve(site["near/.././/file"]) == site["a/file"])
    #expect(try site.files.readAll(site["far"]) == [1])
    #expect(try site.files.exists(site["dangling"]))
    #expect(try site.files.status(of: site["dangling"], followingLinks: true) == nil)
    #expect(errorCode { try site.files.status(of: site["loop"], followingLinks: true) } == ELOOP)
    try site.files.remove(site["far"])
    #expect(try site.files.exists(site["a/file"]))
  }

  @Test(arguments: Layer.allCases)
  func aNameNeedNotBeUTF8(layer: Layer) throws {
    let site = try Site(layer)
    try site.files.write([1], to: site.root.appending([0xff, 0x0a, 0xc3]))
    #expect(try site.files.list(site.root) == [[0xff, 0x0a, 0xc3]])
  }

  @Test(arguments: Layer.allCases)
  func wrongPathsGiveTheSameErrors(layer: Layer) throws {
    let site = try Site(layer)
    let files = site.files
    try files.write([1], to: site["file"])
    try files.makeFolder(site["folder"])
    #expect(errorCode { try files.open(site["none"]) } == ENOENT)
    #expect(errorCode { try files.open(site["file\0x"]) } == ENOENT)
    #expect(errorCode { try files.open("") } == ENOENT)
    #expect(errorCode { try files.resolve(site["none"]) } == ENOENT)
    #expect(errorCode { try files.draft(site["none/a"]) } == ENOENT)
    #expect(errorCode { try files.makeFolder(site["none/a"]) } == ENOENT)
    #expect(errorCode { try files.setTime(of: site["none"], to: Instant(seconds: 0)) } == ENOENT)
    #expect(errorCode { try files.makeFolders(site["file"]) } == EEXIST)
    #expect(errorCode { try files.makeFolders(site["file/a"]) } == EEXIST)
    #expect(errorCode { try files.draft(site["file/a"]) } == ENOTDIR)
    #expect(errorCode { try files.list(site["file"]) } == ENOTDIR)
    #expect(errorCode { try files.syncFolder(site["file"]) } == ENOTDIR)
    #expect(errorCode { try files.removeEmptyFolder(site["file"]) } == ENOTDIR)
    #expect(errorCode { try files.read(site["folder"], limit: 1) } == EISDIR)
    #expect(errorCode { try files.remove(site["folder"]) } == EISDIR)
    #expect(errorCode { try files.write([], to: site["folder"], replacing: true) } == EISDIR)
    let long = site[String(repeating: "x", count: 256)]
    #expect(errorCode { try files.write([], to: long) } == ENAMETOOLONG)
    #expect(try files.status(of: site["file/a"], followingLinks: true) == nil)
    #expect(try site.names() == ["file", "folder"])
  }

  @Test(arguments: Layer.allCases)
  func locksExcludeAndEndWithTheirObjects(layer: Layer) throws {
    let site = try Site(layer)
    func lock(exclusive: Bool) throws -> (any FileLock)? {
      try site.files.tryLock(site.root, exclusive: exclusive)
    }
    var held = [try #require(try lock(exclusive: false)), try #require(try lock(exclusive: false))]
    #expect(try lock(exclusive: true) == nil)
    held.removeLast()
    #expect(try lock(exclusive: true) == nil)
    held.removeLast()
    held.append(try #require(try lock(exclusive: true)))
    #expect(try lock(exclusive: false) == nil)
    #expect(try lock(exclusive: true) == nil)
    held.removeLast()
    #expect(try lock(exclusive: true) != nil)
  }

  @Test(arguments: Layer.allCases)
  func ofManyWritersToOneNameOneWins(layer: Layer) throws {
    let site = try Site(layer)
    let (files, path) = (site.files, site["a"])
    let codes = try (0..<20).parallelMap { index in
      errorCode { try files.write([UInt8(index)], to: path) }
    }
    #expect(codes.count { $0 == EEXIST } == 19)
    #expect(try files.readAll(path) == [UInt8(#require(codes.firstIndex(of: nil)))])
  }
}
