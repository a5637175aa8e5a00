extension Evidence {
  /// For each kind of file and folder: the least and the most of every attribute. Times, inode
  /// numbers and addresses are taken from each of the points that an examiner would start from.
  mutating func noteRanges(of kinds: [String: [Entry]], lastChange: Double) {
    func most(_ attribute: Entry.Attribute, of kind: String) -> Double {
      kinds[kind]?.map { $0[attribute] }.max() ?? 0
    }
    let lastUse = kinds.keys.map { most(.change, of: $0) }.max() ?? 0

    for attribute in Entry.Attribute.allCases {
      let isTime = Entry.Attribute.times.contains(attribute)
      var origins = [("", 0.0)]
      if isTime {
        origins += [(" from the last use", lastUse), (" from the last shown change", lastChange)]
      } else if attribute == .inode || attribute == .address {
        origins = ["store/blocks", "store/header-*", "shown blocks", "spares"].map {
          (" from \($0)", most(attribute, of: $0))
        }
      }
      if attribute == .inode {
        // Where the blocks would end if they had been made one after another.
        let blocks = kinds.values.joined().count { $0.isBlock || $0.isSpare }
        origins.append((" from the blocks' end", most(.inode, of: "store/blocks") + Double(blocks)))
      }
      let label = "\(attribute)"
      for (kind, entries) in kinds {
        let values = entries.map { $0[attribute] }.sorted()
        let (least, most) = (values[0], values[values.count - 1])
        for (origin, zero) in origins {
          note("\(kind): least \(label)\(origin)", least - zero)
          note("\(kind): most \(label)\(origin)", most - zero)
        }
        note("\(kind): span of \(label)", most - least)
        if isTime { note("\(kind): sessions in \(label)", values.gaps.count { $0 > 1 }) }
      }
    }
    // Where inode numbers count up, each use of the store may take the same number of them.
    let newest = kinds.keys.map { most(.inode, of: $0) }.max() ?? 0
    for modulus in 2...32 {
      let taken = Int(newest - most(.inode, of: "shown blocks"))
      note("inodes since the shown blocks modulo \(modulus)", taken % modulus)
    }
    for (kind, entries) in kinds {
      note("\(kind): count", entries.count)
      note("\(kind): longest name", entries.map(\.name.utf8.count).max() ?? 0)
    }
  }
}

extension [Double] {
  /// From each number to the next.
  var gaps: [Double] { zip(dropFirst(), self).map(-) }
}
