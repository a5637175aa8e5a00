import CofferCatalog

extension Snapshot {
  func tellOfWholeCopies(to monitor: Monitor) throws {
    guard case let count = try countWholeOnlyAsKept(), count > 0 else { return }
    monitor.tell(
      Message(
        "\(count == 1 ? "1 item is" : "\(count) items are") whole only in this device's own trash, which keeps that until the new form has arrived.",
        remedy: .restoreWholeCopy))
  }
}

extension OwnTrash {
  func tellOfWithheld(to monitor: Monitor) {
    guard withheld > 0 else { return }
    monitor.tell(
      Message(.trashWithheld(count: withheld), remedy: .showWholeTrash)
    )
  }
}
