import CofferSystem

// Passing keys to another of Coffer's processes over a pipe, from guarded memory to guarded memory.

extension Key where Purpose == Role.Master {
  package func handOver(to pipe: Descriptor) throws { try bytes.write(to: pipe) }

  package init(handedOverBy pipe: Descriptor) throws {
    self.init(bytes: try SecretBytes(count: keySize, from: pipe))
  }

  /// The same within a message, which both sides are to wipe.
  package func handOver(to writer: inout ByteWriter) { bytes.withCopy { writer.raw($0) } }

  package init(handedOverBy reader: inout ByteReader) throws {
    self.init(bytes: SecretBytes(copying: try reader.raw(keySize)))
  }
}

extension StoreSecret {
  package func handOver(to pipe: Descriptor) throws { try bytes.write(to: pipe) }

  package init(handedOverBy pipe: Descriptor) throws {
    guard let secret = StoreSecret(try SecretBytes(count: Self.size, from: pipe)) else {
      throw Malformed()
    }
    self = secret
  }
}

extension SecretBytes {
  fileprivate func write(to pipe: Descriptor) throws { try withUnsafeBytes { try pipe.write($0) } }

  fileprivate convenience init(count: Int, from pipe: Descriptor) throws {
    try self.init(capacity: count) { buffer in
      var filled = 0
      while filled < count {
        let more = try pipe.readSome(into: .init(rebasing: buffer[filled...]))
        guard more > 0 else { throw Malformed() }
        filled += more
      }
      return count
    }
  }
}
