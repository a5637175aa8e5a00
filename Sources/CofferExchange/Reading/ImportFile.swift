import CofferCodecs
import CofferCrypto
import CofferModel
import CofferSystem

/// A file or a folder that is to be imported. Each way of reading it is tried at most once.
package final class ImportFile {
  package static let sizeLimit = 2 << 30

  /// What messages call it.
  package let name: String
  package let bytes: [UInt8]
  /// Where it is, if it is a folder.
  package let folder: FilePath?

  /// That of its text, if the person has named one.
  var encoding: String?

  private lazy var decoded = Result { [bytes, encoding] in
    try DecodedText(bytes, encoding: encoding)
  }
  private lazy var parsed = Result { try JSON(parsing: text()) }
  private lazy var archive = Result { [bytes] in try ZipArchive(bytes) }

  package init(name: String, bytes: [UInt8], folder: FilePath? = nil) {
    self.name = name
    self.bytes = bytes
    self.folder = folder
  }

  /// Reads a file or a pipe. `-` is the standard input.
  package convenience init(at path: FilePath, until stop: Cancellation) throws {
    let status = path == "-" ? nil : try DiskFiles().status(of: path, followingLinks: true)
    guard status != nil || path == "-" else {
      throw CofferError(.notFound, "There is no such file. Check the path.")
    }
    guard status?.kind != .folder else {
      self.init(name: "\(path)", bytes: [], folder: path)
      return
    }
    let input = path == "-" ? .standardInput : try Descriptor(reading: path)
    guard status?.size ?? 0 <= Self.sizeLimit,
      let bytes = try input.readAll(limit: Self.sizeLimit, until: stop)
    else {
      throw CofferError(
        .invalid,
        "A file to import may have at most \(Self.sizeLimit >> 30) GiB. Export it in parts."
      )
    }
    self.init(name: "\(input.name)", bytes: bytes)
  }

  /// The bytes of a KeePass key file.
  package static func key(at path: FilePath, until stop: Cancellation) throws -> [UInt8] {
    do {
      let file = try ImportFile(at: path, until: stop)
      guard file.folder == nil else { throw CofferError(.invalid, "It is a folder. Name a file.") }
      return file.bytes
    } catch let error as CofferError { throw error.introduced(by: "\(path):") }
  }

  /// Its text, in UTF-8.
  package func text() throws -> [UInt8] {
    guard mayBeText else { throw CofferError.notThatFormat }
    return try decoded.get().bytes
  }

  package func json() throws -> JSON { try parsed.get() }

  package func zip() throws -> ZipArchive { try archive.get() }

  // MARK: For telling formats apart. None of these throws.

  /// The start of its text, from the first byte that is not white space. Empty if it is not text.
  package var start: ArraySlice<UInt8> {
    ((try? text()) ?? []).drop { $0 <= 32 }.prefix(64 << 10)
  }

  /// Its JSON, or null.
  package var outline: JSON { isJSON ? (try? json()) ?? .null : .null }

  /// What it holds, if it is a ZIP archive.
  package var entries: [ZipArchive.PackedFile] { isZip ? (try? zip().entries) ?? [] : [] }

  var isZip: Bool { ZipArchive.recognizes(bytes) }

  /// Whether it is text in some encoding, as far as control codes tell. Half of UTF-16 is zeros.
  var mayBeText: Bool {
    bytes.prefix(10).count { $0 == 0 } >= 4 || (try? decoded.get()) != nil
      || !bytes.prefix(4096).contains { $0 < 9 || (14..<26).contains($0) }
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
