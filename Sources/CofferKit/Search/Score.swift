/// How well an item answers a query: the sum of the points of its words.
enum Score {
  /// Where a word was found.
  enum Place {
    case title
    /// A folder above, the user name, a URL, a tag, or the name of an attachment.
    case label
    /// The notes, or a field that is not secret.
    case sealed
    /// The day, an album, the camera or the place of a picture.
    case trait
    /// What a picture or a PDF says.
    case content
  }

  /// A match that leads the next by so much is clearly the best. So `git` means GitHub and not
  /// DigitalOcean, but `bank` is no more Bank of Ireland than Deutsche Bank.
  static let clearLead = 15
  /// A word that scores so much begins a word of the title or of a label.
  static let plain = of(.wordStart, in: .label)
  /// Added if the query is all of the title.
  static let wholeTitle = 30

  static func of(_ fit: Word.Fit, in place: Place) -> Int {
    switch (place, fit) {
    case (.title, .start): 90
    case (.title, .word): 86
    case (.title, .wordStart): 82
    case (.label, .word), (.label, .start): 72
    case (.label, .wordStart): 56
    case (.title, .inside): 46
    case (.label, .inside): 40
    case (.title, .nearWord): 36
    case (.sealed, _): 30
    case (.trait, _): 28
    case (.title, .nearStart): 24
    case (.content, _): 20
    case (.label, .nearWord): 16
    case (.label, .nearStart): 8
    }
  }
}
