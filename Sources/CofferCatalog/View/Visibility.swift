import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// What the ledgers hold that the tree does not show, or shows otherwise than it is stored.
package struct Visibility: Sendable {
  /// The records that are not in the tree for want of a key, each with the folder key that it needs.
  package internal(set) var hidden: [Identifier: Identifier?] = [:]
  /// For each key that a folder or an envelope names, the folder in which its items show.
  package internal(set) var homes: [Identifier: Identifier] = [:]
  /// The keys that some envelope needs.
  package internal(set) var keysInUse: Set<Identifier> = []
  /// The folders that stand for keys whose own have gone. No ledger has them yet.
  var standIns: Set<Identifier> = []

  /// By the key that it takes: the records that have a conflict, or changes from two places.
  var contested: [Identifier: Set<Identifier>] = [:]
  /// By the key that they await: the records in a locked folder that are not sealed yet.
  package internal(set) var unsealed: [Identifier: Set<Identifier>] = [:]
  /// How many envelopes do not open with their keys.
  package internal(set) var altered = 0
  /// Why fading items are kept out of sight, if any are.
  package internal(set) var fadeProblem: Message?
  /// When the next item fades, whether or not it shows.
  var nextFade: Instant?

  /// The records in the tree that should be stored anew: under their folder's key, or as one part.
  package internal(set) var untidy: Set<Identifier> = []
  /// The records whose day has come.
  var faded: Set<Identifier> = []
  /// Those that turn out to be purged once they are opened.
  var spent: [(side: Side, record: Record)] = []
  /// The local records of which the shared ledger should give up its copy.
  var withdrawn: Set<Identifier> = []
  /// The locked folders that were trashed, and hold something that the deletion had not seen.
  var revived: Set<Identifier> = []

  /// Whether there is something to put right that takes no folder's key.
  var hasChores: Bool { !faded.isEmpty || !spent.isEmpty || !withdrawn.isEmpty || !revived.isEmpty }
}
