import CofferCodecs
import CofferCrypto
import CofferModel
import CofferSystem

/// The fields of the header that version 4 has under its encryption.
private enum InnerField: UInt8 { case end, streamCipher, streamKey, binary }

/// What a KeePass database holds under its encryption, as it is read. Each block is checked before
/// any of it is given out, and the XML ends only once the last has been.
struct KDBXContent {
  let xml: ByteStream
  /// Nil for plain XML.
  var stream: KDBXInnerStream?
  /// In version 3, what the XML must say of the header, which nothing else authenticates.
  var headerHash: [UInt8]?
}

extension KDBXContent {
  /// Reads up to the XML. Throws ``CofferError/wrongFilePassword`` if the keys are not the database's.
  ///
  /// - Parameter attachment: Reads each attachment of version 4. Version 3 has them in its XML.
  init(
    opening body: ByteRegion, under header: KDBXHeader, keys: KDBXKeys,
    attachment: (ByteStream) throws -> Void
  ) throws {
    let packed =
      try header.isVersion4 ? Self.open4(body, header, keys) : Self.open3(body, header, keys)
    xml = header[.compression].littleEndian == 0 ? packed : Gzip.unpack(packed)
    var (cipher, key) = (header[.streamCipher], header[.streamKey])
    var isInHeader = header.isVersion4
    while isInHeader {
      let (id, size) = (try xml.take(1)[0], try xml.take(4).littleEndian)
      let value = xml.prefix(exactly: size)
      switch InnerField(rawValue: id) {
      case .end: isInHeader = false
      case .streamCipher: cipher = try value.take(size)
      case .streamKey: key = try value.take(size)
      case .binary:
        // Its first byte is flags.
        _ = try value.next(atMost: 1)
        try attachment(value)
      case nil: break
      }
      try value.skipRest()
    }
    stream = try KDBXInnerStream(id: cipher.littleEndian, key: key)
    headerHash = header.isVersion4 ? nil : sha256(header.bytes)
  }

  /// The XML, with its protected values in the clear and its attachments in `binaries`.
  ///
  /// - Parameter isKept: Sees each element that is neither.
  func parse(_ binaries: KeePassBinaries, keeping isKept: @escaping (XMLElement) throws -> Bool)
    throws
    -> XMLElement
  {
    var stream = stream
    func unmask(_ masked: [UInt8]?) throws -> [UInt8] {
      guard let masked, let bytes = try stream?.mask(masked) else {
        throw CofferError.damagedFile("Its protected values cannot be opened.")
      }
      return bytes
    }
    let root = try XMLElement.parse(xml) { element, parent in
      binaries.sink(for: element, in: parent, unmask: unmask)
    } keeping: { element, parent in
      if try binaries.end(&element, in: parent) { return true }
      guard element.isProtected, !element.text.isEmpty else { return try isKept(element) }
      element.text = try unmask([UInt8](base64: element.text)).text
      return true
    }
    guard root.name == "KeePassFile" else { throw CofferError.notThatFormat }
    if let headerHash, !["", headerHash.base64].contains(root["Meta"]["HeaderHash"].text) {
      throw CofferError.damagedFile("Its header is damaged.")
    }
    return root
  }

  private static func open3(_ body: ByteRegion, _ header: KDBXHeader, _ keys: KDBXKeys) throws
    -> ByteStream
  {
    let (cipher, iv) = (header.cipher, header[.iv])
    guard body.size > 32 else { throw Malformed() }
    let start = try cipher.decrypt(
      first: 32, of: body.bytes(in: 0..<32)[...], key: keys.cipher, iv: iv)
    guard start == header[.streamStart] else { throw CofferError.wrongFilePassword }
    let plain = cipher.decrypt(body.stream(), key: keys.cipher, iv: iv)
    _ = try plain.take(32)
    var index = 0
    return ByteStream {
      defer { index += 1 }
      guard try plain.take(4).littleEndian == index else { throw Malformed() }
      let (hash, block) = (try plain.take(32), try plain.take(plain.take(4).littleEndian))
      if block.isEmpty && hash.allSatisfy({ $0 == 0 }) {
        try plain.skipRest()
        return nil
      }
      guard hash == CodeHash.sha256.digest(block) else { throw Unauthentic() }
      return block[...]
    }
  }

  private static func open4(_ body: ByteRegion, _ header: KDBXHeader, _ keys: KDBXKeys) throws
    -> ByteStream
  {
    let blocks = body.stream()
    let headerKey = keys.key(ofBlock: KDBXKeys.headerIndex)
    guard CodeHash.sha256.isValid(try blocks.take(32), for: header.bytes, key: headerKey)
    else { throw CofferError.wrongFilePassword }
    var index = 0
    let sealed = ByteStream {
      defer { index += 1 }
      let (tag, block) = (try blocks.take(32), try blocks.take(blocks.take(4).littleEndian))
      let message = KDBXKeys.message(ofBlock: index, block[...])
      guard CodeHash.sha256.isValid(tag, for: message, key: keys.key(ofBlock: index)) else {
        throw Unauthentic()
      }
      return block.isEmpty ? nil : block[...]
    }
    return header.cipher.decrypt(sealed, key: keys.cipher, iv: header[.iv])
  }
}

/// What a KeePass database is to hold.
struct KDBXDraft {
  let xml: [UInt8]
  let binaries: [[UInt8]]

  /// Writes a database of version 4.
  ///
  /// - Parameter streamKey: That of the ChaCha20 stream with which `xml` was masked.
  func seal(
    streamKey: [UInt8], with key: KeePassKey, derivation: KDBXDerivation, publicData: [UInt8] = [],
    to write: ([UInt8]) throws -> Void
  ) throws {
    let start = KDBXHeader.fresh(derivation: derivation, publicData: publicData)
    var reader = ByteReader(start[...])
    let header = try KDBXHeader(from: &reader)
    let keys = try key.keys(for: header)
    let plain = ByteWriter.encode { writer in
      writer.field(InnerField.streamCipher.rawValue, KDBXInnerStream.chacha20.littleEndian(4))
      writer.field(InnerField.streamKey.rawValue, streamKey)
      for binary in binaries { writer.field(InnerField.binary.rawValue, [0] + binary) }
      writer.field(InnerField.end.rawValue, [])
      writer.raw(xml)
    }
    var rest = try ForeignCipher.encryptWithAES(
      Gzip.pack(plain[...]), key: keys.cipher, iv: header[.iv])[...]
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
