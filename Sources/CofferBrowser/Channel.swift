import CofferCrypto
import CofferExchange
import CofferKit
import CofferSystem

/// The encryption between the extension and the host, from one exchange of keys to the next.
struct Channel {
  /// A request that has been opened.
  struct Request {
    let envelope: JSON
    let body: JSON
    fileprivate let replyNonce: [UInt8]
  }

  /// What the extension is told of KeePassXC's version. It turns on passkeys and their folder.
  private static let version: JSON = "2.7.10"
  /// Months of browsing. It bounds the memory that the nonces take.
  private static let nonceLimit = 1 << 20

  private let box: Box
  /// The extension's public key.
  let peer: [UInt8]
  /// Both ways use one key, so these are the nonces of the requests and of their replies.
  private var used: Set<[UInt8]> = []

  /// Answers `change-public-keys`.
  static func accept(_ offer: JSON) throws -> (channel: Channel, reply: JSON.Members) {
    guard let peer = offer["publicKey"].base64Bytes, let nonce = offer.nonce,
      let (box, own) = try? Box.answering(peer)
    else { throw Refusal.noKey }
    let reply = success(nonce.incremented) + [("publicKey", .string(own.base64))]
    return (Channel(box: box, peer: peer), reply)
  }

  mutating func open(_ envelope: JSON) throws -> Request {
    guard used.count < Self.nonceLimit else { throw Refusal.noKey }
    guard let nonce = envelope.nonce, let sealed = envelope["message"].base64Bytes,
      used.isDisjoint(with: [nonce, nonce.incremented]),
      let text = try? box.open(sealed, nonce: nonce)
    else { throw Refusal.unreadable }
    used.formUnion([nonce, nonce.incremented])
    guard let body = try? JSON(parsing: text) else { throw Refusal.unreadable }
    // The envelope's action is not authenticated.
    guard body["action"].text == envelope["action"].text else { throw Refusal.unknownAction }
    return Request(envelope: envelope, body: body, replyNonce: nonce.incremented)
  }

  /// Call it at most once for a request, since that decides the nonce.
  func seal(_ members: JSON.Members, answering request: Request) -> JSON {
    let nonce = request.replyNonce
    let sealed = box.seal(JSON.object(members + Self.success(nonce)).bytes, nonce: nonce)
    return [
      "action": request.envelope["action"], "message": .string(sealed.base64),
      "nonce": .string(nonce.base64),
    ]
  }

  private static func success(_ nonce: [UInt8]) -> JSON.Members {
    [("version", version), ("success", "true"), ("nonce", .string(nonce.base64))]
  }
}

extension Channel: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(
      box: try Box(handedOverBy: &reader), peer: Array(try reader.blob()),
      used: Set(try reader.list { Array(try $0.raw(Box.nonceSize)) }))
  }

  func write(to writer: inout ByteWriter) {
    box.handOver(to: &writer)
    writer.blob(peer)
    writer.list(used) { $0.raw($1) }
  }
}

extension JSON {
  /// What a string in base64 stands for.
  var base64Bytes: [UInt8]? { text.flatMap { [UInt8](base64: $0) } }

  fileprivate var nonce: [UInt8]? {
    self["nonce"].base64Bytes.flatMap { $0.count == Box.nonceSize ? $0 : nil }
  }
}

extension [UInt8] {
  /// As a little-endian number.
  fileprivate var incremented: [UInt8] {
    var next = self
    for index in indices {
      next[index] &+= 1
      if next[index] != 0 { break }
    }
    return next
  }
}
