import CofferKit
import CofferSystem

extension SidecarReport {
  package var json: JSON {
    [
      "withSidecar": .int(withSidecar), "withoutSidecar": .int(withoutSidecar),
      "withoutPicture": .int(withoutPicture), "unreadable": .int(unreadable),
      "withheld": .int(withheld), "albums": .int(albums), "copies": .int(copies),
      "trashedCopies": .int(trashedCopies), "trashed": .int(trashed), "archived": .int(archived),
    ]
  }
}
