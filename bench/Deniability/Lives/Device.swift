import CofferBlocks
import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport

/// A folder on a real file system with one store and its device's state. It goes with this object.
final class Device {
  let disk = DiskFiles()
  let geometry: Geometry
  let calendar: Calendar
  /// How many blocks of room the Coffer that runs here gives a store. Format 1 had none.
  var room: Int
  private let leak: Leak?
  private let place: TemporaryFolder

  init(for cell: Cell, leak: Leak? = nil) throws {
    (geometry, room, self.leak) = (cell.geometry, cell.room, leak)
    place = try TemporaryFolder()
    calendar = try Calendar(marker: place.path)
  }

  var folder: FilePath { place.path }

  func path(_ names: [String]) -> FilePath { place[names.joined(separator: "/")] }

  /// The disk, for one run of Coffer that lives to make so many changes.
  func files(steps: Int = .max) -> MortalFiles {
    MortalFiles(steps: steps, leak: leak, calendar: calendar)
  }

  /// The store, as one run of Coffer has it.
  func store(on files: MortalFiles, clock: ManualClock? = nil) -> Store {
    var environment = Environment.forTests(files: files, stateFolder: place["state"])
    environment.clock = clock ?? calendar.clock
    environment.geometry = geometry
    environment.roomCount = room
    environment.reserve = Reserve.standardCount
    return Store(folder: place["store"], environment: environment)
  }

  /// Reads from each of the store's files, which sets its access time.
  func readAsABackupDoes() throws { try read(place["store"]) }

  private func read(_ path: FilePath) throws {
    guard try disk.status(of: path, followingLinks: false)?.kind == .folder else {
      _ = try Descriptor(reading: path).readSome(limit: 1)
      return
    }
    for name in try disk.list(path) { try read(path.appending(name)) }
  }

  /// For asking the store something without leaving a trace.
  var readOnly: Store {
    store(on: files(steps: 0), clock: ManualClock(now: calendar.clock.now))
  }
}
