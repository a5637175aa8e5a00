import CofferBlocks
import CofferCatalog

/// What makes a vault hard to prove: more vaults, more filler, and no order among the blocks.
extension Store {
  /// Makes one more vault in the store. It needs no other vault's password, and to anyone without
  /// its own, it looks like filler.
  ///
  /// A password that opens a vault already is refused, and counts as a wrong one.
  ///
  /// - Parameter secretKey: Needed only on a device that does not have the store's Secret Key.
  public func addVault(password: Password, secretKey: SecretKey? = nil) throws -> Vault {
    try translatingErrors {
      try addVault(password: password, at: keyedHeaders(secretKey: secretKey))
    }
  }

  /// Adds filler: blocks that no key opens. It needs no password and no Secret Key.
  ///
  /// Nothing can remove them later, since nothing can tell them from a vault. If this fails or is
  /// cancelled, it takes back what it has added.
  ///
  /// - Returns: How many bytes were added: `size`, rounded up to whole blocks.
  @discardableResult
  public func addCover(_ size: Int) throws -> Int {
    try translatingErrors {
      try Self.validate(cover: size)
      let heap = try keylessHeap()
      return try heap.holding(.blocks, exclusively: false, monitor) {
        try addFiller(size, to: heap)
      }
    }
  }

  /// Rewrites every block in random order, so that inode numbers and birth and change times no
  /// longer show which were written when. It needs no password and no Secret Key.
  ///
  /// No name or byte changes, so it is safe to cut short at any point. Changes to any vault, and
  /// the reading of files, wait while it runs.
  ///
  /// - Returns: How many blocks were rewritten, and a failure for each that could not be read and
  ///   is left as it was.
  public func shuffle() throws -> Outcome {
    try translatingErrors {
      let heap = try keylessHeap()
      return try heap.holding(.blocks, exclusively: true, monitor) {
        try heap.holding(.catalog, exclusively: false, monitor) { try shuffle(heap) }
      }
    }
  }

  private func shuffle(_ heap: Heap) throws -> Outcome {
    let size = heap.geometry.blockSize
    var outcome = Outcome()
    var meter: Meter?
    do {
      outcome.done = try Shuffle(heap).run { total in
        meter = meter ?? Meter(monitor, total: total * size)
        try meter?.advance(by: size)
      } left: { path, error in
        let cause =
          (error as? BlockDamage).map {
            CofferError(.damaged, "\(path) \($0.cause.rawValue).", remedy: .verify)
          } ?? CofferError(error)
        outcome.fail(path, cause.adding("It is left as it was."))
      }
    } catch let damage as BlockDamage {
      throw CofferError(
        .damaged,
        "The disk does not keep what is written to it: \(heap.path(of: damage.name)) reads back wrong.",
        remedy: .copyToOtherDisk)
    } catch {
      throw CofferError(error).adding("Nothing is lost, but the shuffle has to be run again.")
    }
    outcome.bytes = outcome.done * size
    return outcome
  }

  private func keylessHeap() throws -> Heap { heap(try upgradedHeaders().headers[0].geometry) }
}
