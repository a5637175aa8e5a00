/// A mistake in names, bytes or stray files that Coffer could have made. It is put into a copy of
/// what the survey of a store has found.
enum Mark: String, CaseIterable {
  case noFiller = "no filler"
  case littleFiller = "an eighth of the filler"
  case sharedRun = "two hidden blocks share 512 bytes"
  case text = "1 KiB of a hidden block is 7-bit"
  case markedNames = "hidden names end alike"
  case oneFolder = "hidden blocks lie in one folder"
  case shortBlock = "a hidden block is a byte short"
  case blockTime = "a hidden block has its true modification time"
  case folderTime = "so has a hidden block's folder"
  case wipedSpare = "a retired block is wiped with zeros"
  case leftover = "a crash leaves a draft"
  case stateFile = "a state file for each vault"

  /// - Parameter hidden: The names of the hidden vault's blocks, if there is one.
  func applied(to original: Survey, hidden: Set<String>, _ insight: Insight) -> Survey {
    var survey = original
    if self == .noFiller || self == .littleFiller {
      let filler = survey.entries.filter(\.isBlock).map(\.name)
        .filter { !hidden.contains($0) && !insight.known.contains($0) }
      let gone = Set(filler.shuffled().dropFirst(self == .noFiller ? 0 : filler.count / 8))
      survey.entries.removeAll { gone.contains($0.name) }
    } else if !hidden.isEmpty {
      apply(
        to: &survey.entries,
        hidden: original.entries.indices.filter { hidden.contains(original.entries[$0].name) })
    }
    return survey
  }

  private func apply(to entries: inout [Entry], hidden: [Int]) {
    let (index, one) = (hidden[0], entries[hidden[0]])
    func rewrite(_ index: Int, _ change: (inout [UInt8]) -> Void) {
      var bytes = entries[index].content?.bytes ?? []
      change(&bytes)
      entries[index].content = Content(bytes)
      entries[index][.size] = Double(bytes.count)
    }
    func rename(_ index: Int, to name: String, in folder: ArraySlice<String>) {
      entries[index].path = folder + [name]
    }

    switch self {
    case .noFiller, .littleFiller: break
    case .sharedRun:
      let run = entries[hidden[1]].content?.bytes[700..<1212] ?? []
      rewrite(index) { $0.replaceSubrange(2001..<2513, with: run) }
    case .text: rewrite(index) { for place in 1500..<2524 { $0[place] &= 127 } }
    case .markedNames:
      for other in hidden {
        let entry = entries[other]
        rename(other, to: String(entry.name.prefix(48) + one.name.suffix(16)), in: entry.folder)
      }
    case .oneFolder:
      for other in hidden {
        rename(
          other, to: String(one.name.prefix(2) + entries[other].name.dropFirst(2)), in: one.folder)
      }
    case .shortBlock: rewrite(index) { $0.removeLast() }
    case .blockTime: entries[index][.modification] = one[.change]
    case .folderTime:
      for folder in entries.indices where entries[folder].path[...] == one.folder {
        entries[folder][.modification] = one[.change]
      }
    case .wipedSpare:
      if let spare = entries.firstIndex(where: \.isSpare) {
        rewrite(spare) { $0 = $0.map { _ in 0 } }
      }
    case .leftover: entries.append(Entry(path: one.folder + [".draft"], isFolder: false))
    case .stateFile: entries.append(Entry(path: ["state", "last-opened-2"], isFolder: false))
    }
  }
}
