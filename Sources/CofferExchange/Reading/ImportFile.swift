import CofferCodecs
import CofferCrypto
import CofferModel
import CofferSystem

/// A file or a folder that is to be imported. Each way of reading it is tried at most once.
package final class ImportFile {
  /// How much of a spool stays in memory.
  static let spoolMemory = 32 << 20
  private static let headSize = 128 << 10

  /// What messages call it.
  package let name: String
  /// Where it is, if it is a folder.
  package let folder: FilePath?
  /// The folder that it is in, if it is a file on a disk.
  private(set) var folderAround: FilePath?
  /// Its first bytes.
  let head: [UInt8]

  /// That of its text, if the person has named one.
  var encoding: String?

  /// Gives its start: at least so many bytes, or all that it has.
  private let load: (Int) throws -> ByteRegion

  private lazy var decoded = Result { try DecodedText(bytes(), encoding: encoding) }
  private lazy var parsed = Result { try JSON(parsing: text()) }
  private lazy var archive = Result { try ZipArchive(region()) }

  /// Where its text begins, if that is JSON or XML in UTF-8, which can be read where it lies.
  private lazy var markupStart: Int? = {
    let start = head.starts(with: [0xef, 0xbb, 0xbf]) ? 3 : 0
    guard encoding == nil, let first = head[start...].first(where: { $0 > 32 }),
      "[{<".utf8.contains(first), !head.prefix(8).contains(0),
      String(validating: head.withoutUnfinishedCharacter, as: UTF8.self) != nil
    else { return nil }
    return start
  }()

  private init(name: String, folder: FilePath? = nil, load: @escaping (Int) throws -> ByteRegion)
    throws
  {
    (self.name, self.folder, self.load) = (name, folder, load)
    head = try load(Self.headSize).bytes(in: 0..<Self.headSize)
  }

  package convenience init(name: String, region: ByteRegion) throws {
    try self.init(name: name) { _ in region }
  }

  /// For what can be read only once. It goes into a spool, as far as it is needed.
  package convenience init(
    name: String, stream: ByteStream, spillingInto scratch: FilePath = Spool.usualFolder
  ) throws {
    let spool = Spool(memoryLimit: Self.spoolMemory, spillingInto: scratch)
    try self.init(name: name) { size in
      while spool.size < size, let part = try stream.next() { try spool.append(part) }
      // The part that it could not take may have been the last.
      try spool.requireWhole()
      return spool.region(from: 0)
    }
  }

  /// Opens a file or a pipe. `-` is the standard input.
  package convenience init(
    at path: FilePath, spillingInto scratch: FilePath = Spool.usualFolder, until stop: Cancellation
  ) throws {
    let status = path == "-" ? nil : try DiskFiles().status(of: path, followingLinks: true)
    guard status != nil || path == "-" else {
      throw CofferError(.notFound, "There is no such file. Check the path.")
    }
    guard status?.kind != .folder else {
      try self.init(name: "\(path)", folder: path) { _ in ByteRegion([]) }
      return
    }
    let input = path == "-" ? .standardInput : try Descriptor(reading: path)
    guard let status, status.kind == .file, status.size > 0 else {
      input.widenPipe()
      let stream = ByteStream(filledBy: { try input.read(into: &$0, $1, until: stop) })
      try self.init(name: "\(input.name)", stream: stream, spillingInto: scratch)
      return
    }
    let region = ByteRegion(size: try input.status().size) { range in
      try stop.check()
      var bytes = [UInt8](repeating: 0, count: range.count)
      guard try input.read(into: &bytes, bytes.indices, at: range.lowerBound) == range.count else {
        throw CofferError.changedWhileRead
      }
      return bytes
    }
    try self.init(name: "\(input.name)", region: region)
    folderAround = path.parent
  }

  /// The bytes of a KeePass key file.
  package static func key(at path: FilePath, until stop: Cancellation) throws -> [UInt8] {
    do {
      let file = try ImportFile(at: path, until: stop)
      guard file.folder == nil else { throw CofferError(.invalid, "It is a folder. Name a file.") }
      return try file.bytes()
    } catch let error as CofferError { throw error.introduced(by: "\(path):") }
  }

  /// All of it, to be read in parts.
  func region() throws -> ByteRegion { try load(.max) }

  /// All of it, in memory.
  package func bytes() throws -> [UInt8] {
    let region = try load(wholeLimit + 1)
    guard region.size <= wholeLimit else { throw CofferError(reading: CodecError.tooLarge) }
    return try region.bytes(in: 0..<region.size)
  }

  /// Its text, for JSON or XML that holds files. Only what has to be converted is in memory.
  func markup() throws -> UTF8Text {
    UTF8Text(region: try markupStart.map { try region()[$0..<Int.max] } ?? ByteRegion(text()))
  }

  /// Its text, in UTF-8.
  package func text() throws -> [UInt8] {
    guard mayBeText else { throw CofferError.notThatFormat }
    return try decoded.get().bytes
  }

  package func json() throws -> JSON { try parsed.get() }

  package func zip() throws -> ZipArchive { try archive.get() }

  // MARK: For telling formats apart. None of these throws.

  /// The start of its text, from the first byte that is not white space. Empty if that is not text.
  package var start: ArraySlice<UInt8> {
    let text = markupStart.map { head[$0...] } ?? ((try? text()) ?? [])[...]
    return text.drop { $0 <= 32 }.prefix(64 << 10)
  }

  /// Its JSON, or null.
  package var outline: JSON { isJSON ? (try? json()) ?? .null : .null }

  /// What it holds, if it is a ZIP archive.
  package var entries: [ZipArchive.PackedFile] { isZip ? (try? zip().entries) ?? [] : [] }

  package var isZip: Bool { ZipArchive.recognizes(head) }

  func hasSize(in sizes: ClosedRange<Int>) -> Bool {
    (try? sizes.contains(load(sizes.upperBound + 1).size)) == true
  }

  /// Whether it is text in some encoding, as far as control codes tell. Half of UTF-16 is zeros.
  var mayBeText: Bool {
    guard !isZip else { return false }
    return head.prefix(10).count { $0 == 0 } >= 4
      || !head.prefix(4096).contains { $0 < 9 || (14..<26).contains($0) }
      || (try? decoded.get()) != nil
  }

  /// Throws if it is text, JSON or a ZIP archive with a flaw, which is then why no format knows it.
  func requireSound() throws {
    if isZip { _ = try zip() } else if mayBeText { _ = try text() }
    if isJSON { _ = try json() }
  }

  private var isJSON: Bool { ["{", "[", "//"].contains { start.starts(with: $0.utf8) } }
}

extension CofferError {
  /// - Parameter cause: A sentence.
  package static func damagedFile(_ cause: String) -> CofferError {
    CofferError(.damaged, "\(cause) Export it again, or use another copy.")
  }

  package static let notThatFormat = CofferError(
    .invalid, "It is not in that format.", remedy: .detectFormat)

  package static let changedWhileRead = CofferError(
    .failed, "The file changed while it was being imported. Try again once it is complete.")

  static let notARecord = damagedFile("It is not a record of this format.")

  package static let wrongFilePassword = CofferError(
    .wrongPassword, "That password does not open it. Give the one that it was exported with.")

  /// Puts an error that came of reading another program's file in these terms.
  package init(reading error: any Error) {
    switch error {
    case CodecError.damaged(let cause): self = .damagedFile(cause)
    case CodecError.refused(let message): self.init(.invalid, message)
    case CodecError.wrongPassword: self = .wrongFilePassword
    case is Unsupported: self.init(.invalid, "\(error)")
    case is CofferError: self.init(error)
    // Said of a store, these would send the person to the wrong place.
    case _ where CofferError(error).kind == .damaged:
      self = .damagedFile("It is damaged or cut short.")
    default: self.init(error)
    }
  }
}
