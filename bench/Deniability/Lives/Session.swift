import CofferTestSupport
import Glibc

/// One run of Coffer.
struct Session {
  enum Vault { case shown, hidden }

  var vault: Vault
  var work: Work
  /// In seconds from the making of the store.
  var date: Int
  /// Whether it begins with a wrong password.
  var mistypes: Bool
  /// Whether a backup tool has read the store since the last.
  let followsBackup: Bool
  /// Whether `cover --shuffle` has run since the last.
  let followsShuffle: Bool
  /// How many changes it makes to the disk before it is killed.
  var stepsToLive = Int.max
  /// Whether it is the first of a Coffer that has a room.
  var bringsUpgrade = false
  let seed: Int

  /// Up to eight sessions of the shown vault and four of the hidden one, over 240 days.
  static func life(in cell: Cell, _ dice: inout SeededGenerator) -> [Session] {
    func draw(upTo count: Int, of choices: [Work]) -> [Work] {
      (0..<dice.number(below: count + 1)).map { _ in choices[dice.number(below: choices.count)] }
    }
    // Each vault has its own dates, or the shown one's would tell that sessions came between.
    func schedule(_ works: [Work], in vault: Vault) -> [Session] {
      let hours = works.map { _ in 1 + dice.number(below: 240 * 24) }.sorted()
      return zip(works, hours).map { Session(vault, $0, date: $1 * 3600, room: cell.room, &dice) }
    }
    let shown = (cell.isShownLarge ? [.fill] : []) + draw(upTo: 8, of: Work.everyday)
    let hidden = [.hide] + draw(upTo: 3, of: [.read, .edit, .edit, .compact, .password])
    var life = (schedule(shown, in: .shown) + schedule(hidden, in: .hidden)).sorted {
      $0.date < $1.date
    }
    if cell.isUpgraded, let made = life.firstIndex(where: { $0.work == .hide }) {
      life.append(Session(.shown, .read, date: 241 * 86_400, room: cell.room, &dice))
      life[made + 1 + dice.number(below: life.count - made - 1)].bringsUpgrade = true
    }
    return life
  }

  private init(_ vault: Vault, _ work: Work, date: Int, room: Int, _ dice: inout SeededGenerator) {
    (self.vault, self.work, self.date) = (vault, work, date)
    mistypes = dice.number(below: 6) == 0 || work == .giveUp
    seed = dice.number(below: .max)
    (followsBackup, followsShuffle) = (dice.number(below: 6) == 0, dice.number(below: 40) == 0)
    // Most steps are those of settling. A scale of logarithms gives the work before them its share.
    let step = 4 * pow(Double(room), Double(dice.number(below: 1000)) / 1000)
    if dice.number(below: 4) == 0 && work != .fill { stepsToLive = Int(step) - 4 }
  }

  /// The run that follows a crash. Only the making of the hidden vault is tried again: after any
  /// other, it is for a run that knows nothing of that vault to mend what is left.
  var afterCrash: Session {
    var next = self
    (next.date, next.mistypes, next.stepsToLive) = (date + 1800, false, .max)
    if work != .hide { (next.vault, next.work) = (.shown, .read) }
    return next
  }
}
