/// Everything about one item, in the clear, for an export.
package struct DumpedItem {
  package let item: Item
  /// Oldest first. The last is the item as it is.
  package let revisions: [Revision]
  /// Passes a sink the content, or an attachment, that the revision of that number had.
  package let read: Reader

  package typealias Reader = (
    _ revision: Int, Item.File?, _ sink: (ArraySlice<UInt8>) throws -> Void
  ) throws -> Void

  package init(item: Item, revisions: [Revision], read: @escaping Reader) {
    (self.item, self.revisions, self.read) = (item, revisions, read)
  }
}
