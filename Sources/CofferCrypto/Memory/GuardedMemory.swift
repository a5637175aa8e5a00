internal import CSodium
import Synchronization

/// Memory from `sodium_malloc`: between guard pages, locked against swapping, left out of core
/// dumps, and wiped when it is given back.
///
/// Each such allocation costs several system calls and a locked page, and a large `put` uses keys
/// by the hundred thousand. So small secrets share allocations, a cell each.
enum GuardedMemory {
  private static let cellSize = 32
  private static let cellsPerSlab = 256
  /// The addresses of the free cells, all of them zeroed.
  private static let freeCells = Mutex<[UInt]>([])

  /// Returns `size` zero bytes, aligned to 16.
  static func allocate(_ size: Int) -> UnsafeMutableRawPointer {
    guard size <= cellSize else { return allocateAlone(size) }
    let address = freeCells.withLock { cells in
      if cells.isEmpty {
        let slab = UInt(bitPattern: allocateAlone(cellSize * cellsPerSlab))
        cells = (0..<cellsPerSlab).map { slab + UInt($0 * cellSize) }
      }
      return cells.removeLast()
    }
    return UnsafeMutableRawPointer(bitPattern: address).orOutOfMemory
  }

  static func release(_ memory: UnsafeMutableRawPointer, size: Int) {
    guard size <= cellSize else { return sodium_free(memory) }
    sodium_memzero(memory, cellSize)
    let address = UInt(bitPattern: memory)
    freeCells.withLock { $0.append(address) }
  }

  private static func allocateAlone(_ size: Int) -> UnsafeMutableRawPointer {
    startSodium()
    // libsodium puts an allocation's end against the guard page, so its size sets its alignment.
    let rounded = (size + 15) & ~15
    let memory = sodium_malloc(rounded).orOutOfMemory
    sodium_memzero(memory, rounded)
    return memory
  }
}

extension Optional {
  /// The result of an allocation. Running out of memory ends the process, as it does in Swift.
  var orOutOfMemory: Wrapped {
    guard let self else { fatalError("out of memory") }
    return self
  }
}
