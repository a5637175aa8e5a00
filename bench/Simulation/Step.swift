import CofferTestSupport

/// One thing that a person, or the world, does to one device.
struct Step: Sendable, CustomStringConvertible {
  enum Act: CaseIterable, Sendable {
    case add, addDeviceOnly, addFading, put, upload, importItem, addAnother
    case merge, tagAll, undoImport
    case examine
    case arrange, renameAlbum, keepOneCopy
    case addSidecar, applySidecars
    case replace, attach, edit, editAtLength, count, favorite, revert, resolve, forget
    case move, moveFolder, rename, trash, untrash, untrashAll, purge, erase, emptyTrash, compact,
      repair
    case protect, unprotect, folderPassword, openFolders, lockFolders
    case deviceOnly, fade, keep, refuseToGit
    case password, rotate, phrase, revoke, newWords, backUp, restore
    case discreet, addRoom, settle, shuffle
    case mirror, stopWaiting, phoneAdd, phoneEdit, phoneMove, phoneDelete, phoneKeep, phoneOverwrite
    case pair, send, beginSending, sendAgain
    case sync, prune, takeOffers, wait, setClock

    /// Whether it takes in what other devices have done, and may so do some of its work and fail.
    var isSync: Bool {
      [
        .sync, .prune, .takeOffers, .password, .rotate, .revoke, .newWords, .folderPassword,
        .mirror, .stopWaiting,
      ]
      .contains(self)
    }
  }

  enum Mishap: Sendable {
    /// The power goes after so many steps of the disk.
    case powerCut(Int)
    /// The remotes take only so many more files.
    case remotesFail(Int)
  }

  /// What it saves is named after this, so a history reads the same with other steps left out.
  var number = 0
  let device: Int
  let act: Act
  /// The path to act on. Without one, ``seed`` picks among those that there are.
  var path: String?
  /// The folder that a new or moved thing goes into.
  var folder = ""
  var seed = 1
  var mishap: Mishap?
  /// Whether a file is replaced by one of its own size and date. Only reading tells the two apart,
  /// so this is for histories in which every file arrives.
  var isAlike = false

  var description: String {
    let placing: [Act] = [
      .add, .addDeviceOnly, .addFading, .put, .upload, .importItem, .move, .moveFolder, .protect,
      .pair, .send, .beginSending,
    ]
    let isPlacing = placing.contains(act)
    let details = [
      path.map { "on \($0)" }, isPlacing ? "in /\(folder)" : nil, mishap.map { "\($0)" },
    ]
    return (["\(number): device \(device) \(act)"] + details.compactMap(\.self)).joined(
      separator: " ")
  }
}

extension Step {
  /// Syncs and edits are the most common, since features meet only through them.
  private static let acts: [Act] =
    Act.allCases + Array(repeating: .sync, count: 14) + Array(repeating: .openFolders, count: 4)
    + [
      .edit, .edit, .edit, .move, .move, .moveFolder, .protect, .protect, .add, .put, .trash,
      .purge, .untrash, .send, .send,
    ]

  /// One history in five has these too, since a phone's step matters only between two of a mirror.
  private static let atMirror: [Act] =
    Array(repeating: .mirror, count: 24) + Array(repeating: .phoneEdit, count: 6)
    + [.stopWaiting, .phoneAdd, .phoneMove, .phoneDelete, .phoneKeep, .phoneOverwrite].flatMap {
      [$0, $0]
    }

  /// A history of random steps. Each leaves out some kinds of step, so that the others meet more
  /// often than they would among all.
  static func history(seed: Int, length: Int) -> [Step] {
    var random = SeededGenerator(seed: seed)
    let kinds = Act.allCases.filter {
      random.number(below: 3) > 0 || $0 == .sync || $0 == .openFolders
    }
    let acts = acts.filter(kinds.contains) + (seed % 5 == 0 ? atMirror : [])
    return (0..<length).map { index in
      let folder = (0..<random.number(below: 3)).map { _ in "f\(random.number(below: 3))" }
      var step = Step(
        number: 100 + index, device: random.number(below: 3),
        act: acts[random.number(below: acts.count)],
        folder: folder.joined(separator: "/"), seed: random.number(below: 1 << 30))
      switch random.number(below: 16) {
      case 0: step.mishap = .powerCut(random.number(below: 60))
      case 2...5 where [.discreet, .addRoom, .settle].contains(step.act):
        step.mishap = .powerCut(random.number(below: 600))
      case 1: step.mishap = .remotesFail(random.number(below: 6))
      default: break
      }
      return step
    }
  }
}
