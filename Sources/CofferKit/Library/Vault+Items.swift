/// Items, their history and the trash.
extension Vault {
  /// The item or folder at a path.
  public func item(at path: ItemPath) throws -> Item {
    try perform(GetItem(at: path))
  }

  /// What is in a folder, sorted by title with folders first. For an item's path, just that item.
  ///
  /// - Parameter recursively: Whether each folder is followed by what it holds.
  public func items(in folder: ItemPath = .top, recursively: Bool = false) throws -> [Item] {
    try perform(ListItems(in: folder, recursively: recursively))
  }

  /// The items that have every word of `query` in their path, user name, URLs, tags, attachment names,
  /// notes or fields that are not secret, whatever the case or accents. The best match is first.
  ///
  /// - Parameter forgivingTypos: Whether to allow for a slip or two in each word, if nothing matches
  ///   as it is written.
  public func search(_ query: String, forgivingTypos: Bool = false) throws -> [Item] {
    try perform(SearchItems(query, forgiving: forgivingTypos))
  }

  /// One field's exact bytes.
  ///
  /// - Parameter field: A sealed field, or `username`, `url`, `urls`, `tags`, `favorite`, `title`,
  ///   `path`, `type` or `id`. By default the item's ``ItemType/mainField``.
  public func value(of field: String? = nil, in path: ItemPath) throws -> [UInt8] {
    try perform(GetValue(of: field, in: path))
  }

  /// Adds an item, and any folders above it.
  ///
  /// ```swift
  /// try vault.add("Work/GitHub", [.username("ann"), .secret("hunter2"), .addTag("code")])
  /// ```
  ///
  /// - Parameter replacing: Whether an item at that path goes to the trash. If not, a taken path
  ///   is an error and nothing changes.
  @discardableResult
  public func add(
    _ path: ItemPath, type: ItemType = .login, _ changes: [Change], replacing: Bool = false
  ) throws -> Item {
    try perform(AddItem(path, type: type, changes, replacing: replacing))
  }

  /// Changes an item. What it replaces stays in its history.
  @discardableResult
  public func edit(_ path: ItemPath, _ changes: [Change]) throws -> Item {
    try perform(EditItem(path, changes))
  }

  /// Joins duplicates into the first, and moves the others to the trash. A code or a note joins the
  /// item that it belongs to, whichever is first. Of values that differ, the others' are kept in custom
  /// fields. Their histories stay with them.
  ///
  /// Nothing changes if they are protected differently, or have different codes, passkeys, numbers or keys.
  @discardableResult
  public func merge(_ paths: [ItemPath]) throws -> Item {
    try perform(MergeItems(paths))
  }

  /// Renames an item or a folder, or moves any number into a folder. All move, or none does.
  ///
  /// - Parameters:
  ///   - destination: It is a folder to move into if it is one already, ends in a slash, or is
  ///     given several paths. Otherwise it is the new path.
  ///   - replacing: Whether an item in the way goes to the trash. One that is moved too never does.
  ///     Without it, an item goes beside those of its title if they have other user names.
  /// - Returns: What moved, in its new place.
  @discardableResult
  public func move(_ paths: [ItemPath], to destination: ItemPath, replacing: Bool = false) throws
    -> [Item]
  {
    try perform(MoveItems(paths, to: destination, replacing: replacing))
  }

  /// Moves items and folders to the same paths in another vault of the store, with their histories,
  /// their protection and what is trashed in them. A name that is taken there gets a number.
  ///
  /// They are purged here only once every copy has been read back. If it is cut short, ask again:
  /// nothing is copied twice. Other devices, remotes and backups keep them as after any purge.
  ///
  /// - Parameter folderPassword: Needed if a locked folder is among them, or holds any. The other
  ///   vault gets a folder with the same password.
  @discardableResult
  public func move(_ paths: [ItemPath], into other: Vault, folderPassword: Password? = nil) throws
    -> Outcome
  {
    try perform(MoveToVault(paths, into: other, folderPassword: folderPassword))
  }

  /// Every state that an item has been in, oldest first.
  ///
  /// - Parameter reveal: Whether to open the masked fields too.
  public func history(of path: ItemPath, reveal: Bool = false) throws -> [Revision] {
    try perform(GetHistory(of: path, reveal: reveal))
  }

  /// Gives an item's fields the values that they had in one of its revisions, as a new change.
  /// Its title and folder stay as they are.
  @discardableResult
  public func restore(revision number: Int, of path: ItemPath) throws -> Item {
    try perform(RestoreRevision(number, of: path))
  }

  /// Erases the values and files that only an item's earlier revisions had. What is in use or in
  /// conflict stays. Each other device keeps the item as it was in its own trash for 30 days.
  ///
  /// - Parameter kept: How many of the latest earlier revisions to leave.
  /// - Returns: How many revisions went.
  @discardableResult
  public func forgetHistory(of path: ItemPath, keeping kept: Int = 0) throws -> Int {
    try perform(ForgetHistory(of: path, keeping: kept))
  }

  /// An item's one-time code, from its field `otp`. An HOTP counter has moved on, durably, by the
  /// time that this returns.
  ///
  /// - Parameters:
  ///   - seconds: The time since 1970 to use in place of the clock's.
  ///   - counter: The HOTP counter to use and go on from, even if it is behind the item's.
  public func code(of path: ItemPath, at seconds: Int? = nil, counter: Int? = nil) throws
    -> IssuedCode
  {
    try perform(IssueCode(of: path, at: seconds, counter: counter))
  }

  /// Moves items to the trash, which keeps them for 30 days. All go, or none does.
  ///
  /// - Parameters:
  ///   - recursively: Whether a folder may go with all that it holds.
  ///   - purging: Whether to erase them for good, history and keys included, in place of trashing
  ///     them. A path may then be one in the trash, unless it is a live one too.
  /// - Returns: How many items went, not counting folders.
  @discardableResult
  public func remove(_ paths: [ItemPath], recursively: Bool = false, purging: Bool = false) throws
    -> Int
  {
    try perform(RemoveItems(paths, recursively: recursively, purging: purging))
  }

  /// What is in the trash, under the paths that it had.
  ///
  /// - Parameter recursively: Whether to list too what went there inside a folder.
  public func trash(recursively: Bool = false) throws -> [Item] {
    try perform(ListTrash(recursively: recursively))
  }

  /// Takes an item out of the trash, or a folder with all that went there with it. For a live
  /// folder, it brings back all that this device's own trash has from there.
  ///
  /// - Parameter destination: Its new path. By default the one that it had.
  @discardableResult
  public func restore(_ path: ItemPath, to destination: ItemPath? = nil) throws -> Item {
    try perform(RestoreFromTrash(path, to: destination))
  }

  /// Erases all that is in the trash, for good. Returns how many items that was. The only whole
  /// form of a file that the vault still has stays.
  @discardableResult
  public func emptyTrash() throws -> Int {
    try perform(EmptyTrash())
  }
}
