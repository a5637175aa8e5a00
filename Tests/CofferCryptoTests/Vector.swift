import CofferCrypto
import CofferSystem
import Testing

/// A published input and its answer.
struct Vector<Input: Sendable>: CustomTestStringConvertible {
  /// Where it was published, and its name there.
  let testDescription: String
  var input: Input
  var output: [UInt8]

  init(_ origin: String, _ input: Input, gives output: String) {
    testDescription = origin
    self.input = input
    self.output = hex(output)
  }
}

/// The bytes that hexadecimal digits stand for, on any number of lines.
func hex(_ digits: String) -> [UInt8] {
  guard let bytes = [UInt8](hex: digits.utf8.filter { $0 > 32 }), !bytes.isEmpty else {
    preconditionFailure("not hexadecimal: \(digits)")
  }
  return bytes
}

/// `first`, `first + 1` and so on.
func run(_ first: Int, count: Int) -> [UInt8] { (first..<first + count).map(UInt8.init) }

func same(_ byte: UInt8, count: Int) -> [UInt8] { [UInt8](repeating: byte, count: count) }

func secret(_ bytes: some Collection<UInt8>) -> SecretBytes { SecretBytes(copying: bytes) }

extension SecretBytes {
  var hex: String { withCopy(\.hex) }
}
