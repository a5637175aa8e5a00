import CofferCodecs
import CofferCrypto
import CofferModel
import CofferSystem

/// What a KeePass database holds under its encryption.
struct KDBXContent {
  private enum InnerField: UInt8 { case end, streamCipher, streamKey, binary }

  var xml: ArraySlice<UInt8> = []
  /// The attachments, in version 4. Version 3 has them in its XML.
  var binaries: [[UInt8]] = []
  /// Nil for plain XML.
  var stream: KDBXInnerStream?
  /// In version 3, what the XML must say of the header, which nothing else authenticates.
  var headerHash: [UInt8]?
}

// MARK: Reading

extension KDBXContent {
  /// Throws ``CofferError/wrongFilePassword`` if the keys are not the database's.
  init(opening body: ArraySlice<UInt8>, under header: KDBXHeader, keys: KDBXKeys) throws {
    let packed =
      try header.isVersion4 ? Self.open4(body, header, keys) : Self.open3(body, header, keys)
    var reader = ByteReader(
      try header[.compression].littleEndian == 0 ? packed[...] : Gzip.unpack(packed[...])[...])
    var (cipher, key) = (header[.streamCipher], header[.streamKey])
    var isInHeader = header.isVersion4
    while isInHeader {
      let (id, value) = (try reader.byte(), try reader.counted(by: 4))
      switch InnerField(rawValue: id) {
      case .end: isInHeader = false
      case .streamCipher: cipher = Array(value)
      case .streamKey: key = Array(value)
      case .binary: binaries.append(Array(value.dropFirst()))
      case nil: break
      }
    }
    xml = reader.rest
    stream = try KDBXInnerStream(id: cipher.littleEndian, key: key)
    headerHash = header.isVersion4 ? nil : sha256(header.bytes)
  }

  private static func open3(_ body: ArraySlice<UInt8>, _ header: KDBXHeader, _ keys: KDBXKeys)
    throws -> [UInt8]
  {
    let (cipher, iv) = (header.cipher, header[.iv])
    guard body.count > 32 else { throw Malformed() }
    guard try cipher.decrypt(first: 32, of: body, key: keys.cipher, iv: iv) == header[.streamStart]
    else { throw CofferError.wrongFilePassword }
    var reader = ByteReader(try cipher.decrypt(body, key: keys.cipher, iv: iv).dropFirst(32))
    var packed: [UInt8] = []
    for index in 0... {
      guard try reader.raw(4).littleEndian == index else { throw Malformed() }
      let (hash, block) = (try reader.raw(32), Array(try reader.counted(by: 4)))
      if block.isEmpty && hash.allSatisfy({ $0 == 0 }) { break }
      guard hash.elementsEqual(CodeHash.sha256.digest(block)) else { throw Unauthentic() }
      packed += block
    }
    return packed
  }

  private static func open4(_ body: ArraySlice<UInt8>, _ header: KDBXHeader, _ keys: KDBXKeys)
    throws -> [UInt8]
  {
    var (reader, sealed) = (ByteReader(body), [UInt8]())
    let headerKey = keys.key(ofBlock: KDBXKeys.headerIndex)
    guard CodeHash.sha256.isValid(Array(try reader.raw(32)), for: header.bytes, key: headerKey)
    else { throw CofferError.wrongFilePassword }
    for index in 0... {
      let (tag, block) = (Array(try reader.raw(32)), try reader.counted(by: 4))
      let message = KDBXKeys.message(ofBlock: index, block)
      guard CodeHash.sha256.isValid(tag, for: message, key: keys.key(ofBlock: index)) else {
        throw Unauthentic()
      }
      if block.isEmpty { break }
      sealed += block
    }
    return try header.cipher.decrypt(sealed[...], key: keys.cipher, iv: header[.iv])
  }
}

// MARK: Writing

extension KDBXContent {
  /// Writes a database of version 4.
  ///
  /// - Parameter streamKey: That of the ChaCha20 stream with which `xml` was masked.
  func seal(
    streamKey: [UInt8], password: SecretBytes, until stop: Cancellation,
    to write: ([UInt8]) throws -> Void
  ) throws {
    let start = KDBXHeader.fresh()
    var reader = ByteReader(start[...])
    let header = try KDBXHeader(from: &reader)
    let keys = try KDBXKeys(header, password: password, keyFile: [], until: stop)
    let plain = ByteWriter.encode { writer in
      writer.field(InnerField.streamCipher.rawValue, KDBXInnerStream.chacha20.littleEndian(4))
      writer.field(InnerField.streamKey.rawValue, streamKey)
      for binary in binaries { writer.field(InnerField.binary.rawValue, [0] + binary) }
      writer.field(InnerField.end.rawValue, [])
      writer.raw(xml)
    }
    var rest = try header.cipher.mask(
      Gzip.pack(plain[...])[...], key: keys.cipher, iv: header[.iv], at: 0)[...]
    try write(
      start + CodeHash.sha256.hmac(header.bytes, key: keys.key(ofBlock: KDBXKeys.headerIndex)))
    for index in 0... {
      let block = rest.prefix(1 << 20)
      rest = rest.dropFirst(block.count)
      let message = KDBXKeys.message(ofBlock: index, block)
      try write(CodeHash.sha256.hmac(message, key: keys.key(ofBlock: index)) + message.dropFirst(8))
      if block.isEmpty { break }
    }
  }
}
