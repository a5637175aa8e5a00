import CofferModel
import CofferSystem

/// An object of Coffer's own export: an item, an earlier version of one, or an attachment.
struct WrittenObject {
  /// What its member `content` has.
  enum Bytes {
    case given(Payload)
    /// There is no such member, since a later version has the same bytes or none were exported.
    case unstated
    /// The vault could not read them.
    case lost
    case damaged
  }

  /// Without `content`, `attachments` and `history`. Null if it is no object.
  private(set) var json = JSON.null
  private(set) var bytes = Bytes.unstated
  private(set) var attachments: [WrittenObject] = []

  /// - Parameter history: Takes each earlier version as it is read.
  init(from reader: inout JSONReader, in text: UTF8Text, history: (WrittenObject) -> Void) throws {
    guard try reader.isAt("{") else {
      try reader.skipValue()
      return
    }
    func object(from reader: inout JSONReader) throws -> WrittenObject {
      try WrittenObject(from: &reader, in: text) { _ in }
    }
    var (members, bytes, attachments) = (JSON.Members(), Bytes.unstated, [WrittenObject]())
    try reader.members { key, reader in
      switch key {
      case "content": bytes = try Self.content(from: &reader, in: text)
      case "attachments" where try reader.isAt("["):
        try reader.elements { attachments.append(try object(from: &$0)) }
      case "history" where try reader.isAt("["):
        try reader.elements { history(try object(from: &$0)) }
      default: members.append((key, try reader.value()))
      }
    }
    (json, self.bytes, self.attachments) = (.object(members), bytes, attachments)
  }

  /// Notes what the bytes are and where they stand, and keeps none of them.
  private static func content(from reader: inout JSONReader, in text: UTF8Text) throws -> Bytes {
    guard try reader.isAt("\"") else { return try reader.value().isNull ? .lost : .damaged }
    let start = reader.offset
    var (decoder, tally) = (Base64Decoder(), IncomingItem.Content.Tally())
    try reader.beginString()
    while let part = try reader.partOfString() { tally.add(decoder.decode(part)[...]) }
    guard decoder.isSound else { return .damaged }
    let place = start..<reader.offset
    return .given(Payload(tally.finish()) { try decoding(UTF8Text(region: text.region[place])) })
  }

  private static func decoding(_ string: UTF8Text) throws -> ByteStream {
    var (reader, decoder) = (JSONReader(string.region.stream(), of: string), Base64Decoder())
    try reader.beginString()
    return ByteStream { try reader.partOfString().map { decoder.decode($0)[...] } }
  }
}
