/// Short histories in which two features meet on two devices. Each starts from an empty vault, and
/// an item is called after the number of the step that added it.
enum Meeting {
  static let all: [String: [Step]] = [
    "a mirrored folder is locked, and another device meets the file before the news": [
      on(0, .add, in: "Docs"), on(0, .mirror), sync(0), sync(1), on(1, .mirror),
      on(0, .protect, in: "Docs"),
      on(0, .mirror), on(1, .mirror), sync(1), sync(0),
    ],
    "an item is mirrored, met by another device before the news, and then made to fade": [
      on(0, .mirror), sync(0), sync(1), on(1, .mirror), on(0, .add), on(0, .mirror), on(1, .mirror),
      on(0, .fade, "i5"), sync(1), sync(0),
    ],
    "a mirrored folder is locked and opened up again while another device hears nothing": [
      on(0, .add, in: "Docs"), on(0, .mirror), sync(0), sync(1), on(1, .mirror),
      on(0, .protect, in: "Docs"), on(0, .mirror), on(0, .unprotect, "Docs"), on(0, .mirror),
    ],
    "a device with a wrong clock meets a mirrored item before the news that it was purged": [
      on(0, .mirror), sync(0), sync(1), on(1, .mirror), on(1, .setClock, "-400"), on(0, .add),
      on(0, .mirror), on(1, .mirror), on(0, .purge, "i6"), sync(0), sync(1),
    ],
    // With that seed, the phone leaves nothing in the recycle bin.
    "an edit beats a phone's deletion, the phone deletes again, and another device stops waiting": [
      on(0, .add), on(0, .mirror), sync(0), sync(1), on(1, .mirror), on(0, .edit, "i1"),
      Step(device: 0, act: .phoneDelete, seed: 3), on(0, .mirror), on(0, .phoneDelete),
      on(1, .mirror), on(1, .stopWaiting),
    ],
    "a device stops waiting for an entry that another has written anew, and makes a twin": [
      on(0, .add), sync(0), sync(1), on(1, .mirror), Step(device: 0, act: .phoneDelete, seed: 3),
      on(0, .mirror), on(1, .mirror), on(1, .stopWaiting), on(0, .favorite, "i1"),
    ],
    "a device stops waiting, and the phone edits a copy from before that": [
      on(0, .add), on(0, .mirror), sync(0), sync(1), on(1, .mirror), on(0, .edit, "i1"),
      on(0, .mirror), on(0, .phoneKeep), on(1, .mirror), on(1, .stopWaiting), on(1, .edit, "i1"),
      on(1, .forget, "i1"), on(1, .mirror), on(0, .phoneOverwrite), on(0, .phoneEdit),
      on(1, .mirror),
    ],
    "a phone takes an entry out of the recycle bin while its item is purged": [
      on(0, .add), on(0, .mirror), on(0, .trash, "i1"), on(0, .mirror), on(0, .phoneMove),
      on(0, .emptyTrash), on(0, .mirror),
    ],
    "a phone edits an entry three times after its item was purged": [
      on(0, .add), on(0, .mirror), on(0, .purge, "i1"), on(0, .phoneEdit), on(0, .phoneEdit),
      on(0, .phoneEdit), on(0, .mirror),
    ],
    "a device is away for a month with a mirrored item that it has purged": [
      on(0, .mirror), sync(0), sync(1), on(1, .mirror), on(0, .add), on(0, .mirror), on(1, .mirror),
      on(0, .purge, "i5"), on(1, .wait, "30"), on(1, .mirror), sync(1), sync(0),
    ],
    "a mirrored folder is deleted while an entry in it waits for the news": [
      on(0, .add, in: "Docs"), on(0, .mirror), sync(0), sync(1), on(1, .mirror),
      on(1, .trash, "Docs"),
      on(0, .add, in: "Docs"), on(0, .mirror), on(1, .mirror),
    ],
    "a folder is locked, and a device that has not heard of it joins the mirror": [
      on(0, .add, in: "Docs"), sync(0), sync(1), on(0, .mirror), on(0, .protect, in: "Docs"),
      on(0, .mirror), on(1, .mirror), on(0, .mirror), on(0, .stopWaiting),
    ],
    "a phone changes an item in a stale copy after it was purged": [
      on(0, .add), on(0, .mirror), on(0, .phoneKeep), on(0, .purge, "i1"), on(0, .mirror), sync(0),
      sync(1),
      on(0, .phoneOverwrite), on(0, .phoneEdit), on(1, .mirror),
    ],
    "two devices each keep another copy of a picture, and one empties its trash": [
      on(0, .put), on(0, .put), sync(0), sync(1), on(0, .keepOneCopy, "i1"),
      on(1, .keepOneCopy, "i2"), on(0, .emptyTrash), sync(0), sync(1), sync(0),
    ],
    "a picture is put in an album while another device locks its folder": [
      on(0, .put, in: "Docs"), sync(0), sync(1), on(0, .arrange, "Docs"),
      on(1, .protect, in: "Docs"), sync(1), sync(0), open(0), on(0, .renameAlbum),
    ],
    "a sidecar is applied to a picture that another device has purged": [
      on(0, .put), on(0, .addSidecar, "i1"), sync(0), sync(1), on(0, .purge, "i1"),
      on(1, .applySidecars), sync(1), sync(0), sync(1),
    ],
    "a sidecar is applied to a picture that another device has locked, or made to fade": [
      on(0, .put, in: "Docs"), on(0, .addSidecar, "Docs/i1"), sync(0), sync(1), sync(2),
      on(0, .protect, in: "Docs"), on(2, .fade, "Docs/i1"), on(1, .applySidecars), sync(1), sync(0),
      sync(2),
    ],
    "a phone sends to a folder that another device is protecting": [
      on(0, .pair, in: "Camera"), on(0, .send), sync(0), sync(1), on(1, .protect, in: "Camera"),
      on(0, .send), sync(1), sync(0), open(0), on(0, .send),
    ],
    "a phone sends to a folder that another device purges": [
      on(0, .pair, in: "Camera"), on(0, .send), sync(0), sync(1), on(1, .purge, "Camera"),
      on(0, .send), sync(1), sync(0), on(0, .send),
    ],
    "a phone's sending is taken up after the vault is compacted, repaired and given a new key": [
      on(0, .pair), on(0, .beginSending), on(0, .compact), on(0, .send), on(0, .beginSending),
      on(0, .repair), on(0, .send), on(0, .beginSending), on(0, .password), on(0, .send),
    ],
    "a phone sends what the vault has, and another device has purged": [
      on(0, .pair), on(0, .put, in: "Old"), on(0, .send), sync(0), sync(1), on(1, .purge, "Old"),
      on(1, .purge, "Pocket"), sync(1), on(0, .sendAgain, "Old/i2"), on(0, .sendAgain, "Pocket/i3"),
      sync(0), sync(1),
    ],
    "the key is replaced while a phone is paired, and an archive is restored": [
      on(0, .pair), on(0, .send), on(0, .backUp), on(0, .rotate), on(0, .restore), on(0, .pair),
    ],
    "two devices merge one pair, each its own way": [
      on(0, .add), on(0, .add), on(0, .attach, "i2"), sync(0), sync(1), on(0, .merge, "i1"),
      on(1, .merge, "i2"), sync(0), sync(1),
    ],
    "an item is merged into one that another device purges": [
      on(0, .add), on(0, .add), on(0, .attach, "i2"), sync(0), sync(1), on(0, .merge, "i1"),
      on(1, .purge, "i1"), sync(1), sync(0),
    ],
    "an import is undone while another device changes what it added": [
      on(0, .importItem, in: "New"), sync(0), sync(1), on(1, .edit, "New/i1"), on(0, .undoImport),
      sync(0), sync(1),
    ],
    "a locked folder is moved into one that is being protected": [
      on(0, .add, in: "Docs/Home"), on(0, .protect, in: "Coins"), open(0), on(0, .add, in: "Coins"),
      sync(0), sync(1), on(0, .protect, in: "Docs"), sync(0),
      on(1, .moveFolder, "Coins", in: "Docs/Home"), sync(1), sync(0),
    ],
    "a locked folder is purged that holds another device's own item": [
      on(0, .protect, in: "Private"), open(0), on(0, .addDeviceOnly, in: "Private"), sync(0),
      sync(1),
      on(1, .trash, "Private"), on(1, .emptyTrash), sync(1), sync(0),
    ],
    "a folder is protected that holds another device's own item": [
      on(0, .addDeviceOnly, in: "Private"), sync(0), sync(1), on(1, .protect, in: "Private"),
      sync(1), sync(0),
    ],
    "an item is added to a locked folder that was trashed long ago": [
      on(0, .protect, in: "Private"), sync(0), sync(1), on(0, .trash, "Private"), sync(0),
      on(0, .wait, "31"), open(1), on(1, .add, in: "Private"), sync(1),
    ],
    "an item is changed that another device has taken for itself": [
      on(0, .add), sync(0), sync(1), on(0, .deviceOnly, "i1"), sync(0), on(1, .edit, "i1"), sync(1),
    ],
    "an item is touched that has faded": [
      on(0, .add), sync(0), sync(1), on(0, .fade, "i1"), sync(0), on(1, .favorite, "i1"),
      on(0, .wait, "3"), sync(1), sync(0), sync(1),
    ],
    "a history is forgotten while its item is edited elsewhere": [
      on(0, .add), sync(0), sync(1), on(0, .editAtLength, "i1"), on(0, .forget, "i1"),
      on(1, .editAtLength, "i1"), sync(0), sync(1),
    ],
    "a history is forgotten while its folder is protected elsewhere": [
      on(0, .add, in: "Docs"), on(0, .editAtLength, "Docs/i1"), sync(0), sync(1),
      on(0, .forget, "Docs/i1"), on(1, .protect, in: "Docs"), sync(0), sync(1),
    ],
    "a history is forgotten in a locked folder that another device cannot open": [
      on(0, .protect, in: "Private"), open(0), on(0, .add, in: "Private"), sync(0), sync(1),
      on(0, .editAtLength, "Private/i3"), on(0, .forget, "Private/i3"), sync(0), sync(1),
    ],
    "a history is forgotten, and then its item is purged": [
      on(0, .add), sync(0), sync(1), on(0, .edit, "i1"), on(0, .forget, "i1"), sync(0), sync(1),
      on(0, .purge, "i1"), sync(0), sync(1), on(1, .untrashAll),
    ],
    "a history is forgotten while another device takes its item for itself": [
      on(0, .add), sync(0), sync(1), on(1, .deviceOnly, "i1"), on(0, .edit, "i1"),
      on(0, .forget, "i1"), sync(0), sync(1),
    ],
    "a history is forgotten twice": [
      on(0, .put), sync(0), sync(1), on(0, .replace, "i1"), on(0, .forget, "i1"), sync(0), sync(1),
      on(0, .replace, "i1"), on(0, .forget, "i1"), sync(0), sync(1),
    ],
    "two devices repack the same blocks": [
      on(0, .put), on(0, .put), on(0, .put), sync(0), sync(1), on(0, .put), on(0, .put),
      on(0, .put), on(1, .compact), on(1, .purge, "i2"), sync(0), sync(1),
    ],
    "a folder is protected that holds a conflict": [
      on(0, .add, in: "Work"), sync(0), sync(1), on(1, .edit, "Work/i1"), on(0, .edit, "Work/i1"),
      sync(0), sync(1), sync(0), on(0, .protect, in: "Work"),
    ],
    "a file is replaced in a folder that is being unprotected": [
      on(0, .protect, in: "Private"), open(0), on(0, .put, in: "Private"), sync(0), sync(1),
      open(1),
      Step(device: 1, act: .replace, path: "Private/i3", isAlike: true),
      on(0, .unprotect, "Private"), sync(0), sync(1), sync(0),
    ],
    "an item is trashed by a clock that is behind": [
      on(0, .add), sync(0), sync(1), on(0, .setClock, "40"), on(1, .trash, "i1"), sync(1), sync(0),
    ],
    "the key is replaced after a purge on a lost device": [
      on(0, .put, in: "Work"), sync(0), sync(1), on(1, .purge, "Work"), sync(1), sync(0),
      on(0, .rotate),
    ],
    "a folder gets a new password while another device adds to it and changes it": [
      on(0, .protect, in: "Private"), open(0), on(0, .put, in: "Private/Deep"), sync(0), sync(1),
      open(1),
      on(1, .add, in: "Private/Deep"), on(1, .edit, "Private/Deep/i3"),
      on(0, .folderPassword, "Private"),
      sync(1), sync(0),
    ],
    "two devices change the password out of reach of each other": [
      on(0, .add), on(1, .add), on(0, .phrase), on(1, .phrase), on(0, .password), on(1, .password),
    ],
    "the words are replaced while a device has unsent work": [
      on(1, .put), on(1, .addDeviceOnly), on(1, .phrase), on(0, .newWords, "all"), sync(1),
    ],
    "two devices make a locked folder of one name": [
      on(0, .protect, in: "Private"), open(0), on(0, .add, in: "Private"),
      on(1, .protect, in: "Private"),
      open(1), on(1, .add, in: "Private"), sync(0), sync(1), sync(0), on(0, .add, in: "Private"),
    ],
    "an item is added to a folder that is being protected": [
      on(0, .add, in: "Private"), sync(0), sync(1), on(0, .protect, in: "Private"), sync(0),
      on(1, .add, in: "Private"), sync(1), sync(0),
    ],
    "an item is purged that has been trashed and locked meanwhile": [
      on(0, .add, in: "Work"), sync(0), sync(1), on(0, .trash, "Work/i1"),
      on(0, .protect, in: "Work"),
      on(1, .purge, "Work/i1"), sync(1), sync(0),
    ],
    "a trashed locked folder returns to a path that a plain one has taken": [
      on(0, .protect, in: "Private"), sync(0), sync(1), on(1, .trash, "Private"),
      on(1, .add, in: "Private"),
      open(0), on(0, .add, in: "Private"), sync(0), sync(1),
    ],
    "a folder is locked and trashed that holds another device's fading item": [
      on(0, .add, in: "Work"), on(0, .addFading, in: "Work"), sync(0), sync(1),
      on(1, .protect, in: "Work"),
      on(1, .trash, "Work"), sync(1), sync(0),
    ],
    "an item is changed while its folder is locked and trashed": [
      on(0, .add, in: "Work"), sync(0), sync(1), on(0, .edit, "Work/i1"),
      on(1, .protect, in: "Work"),
      on(1, .trash, "Work"), sync(1), sync(0), on(0, .emptyTrash),
    ],
    "a folder's password is changed that only a kept copy still needs": [
      on(0, .protect, in: "Private"), open(0), on(0, .add, in: "Private"), sync(0), sync(1),
      open(1),
      sync(2), on(1, .deviceOnly, "Private/i3"), sync(1), sync(0),
      on(2, .folderPassword, "Private"),
      on(0, .unprotect, "Private"), sync(2), sync(0),
    ],
    "a locked folder is trashed twice, purged and brought back": [
      on(0, .protect, in: "Private"), open(0), on(0, .add, in: "Private"), sync(0), sync(1),
      sync(2),
      on(0, .trash, "Private"), on(2, .trash, "Private"), on(1, .purge, "Private"), sync(1),
      sync(2),
      on(2, .untrashAll),
    ],
    "an item is purged by a path that a live one has taken": [
      on(0, .add), on(0, .add), on(0, .rename, "i2"), on(0, .purge, "i1"),
    ],
    "two items of one title are moved into one folder": [
      on(0, .add, in: "Home"), on(0, .add, in: "Work"), on(0, .rename, "Work/i2"),
      on(0, .move, "Home/i1", in: "All"),
    ],
    "an archive is restored after its item was taken by another device": [
      on(0, .add), sync(0), sync(1), on(0, .backUp), on(1, .deviceOnly, "i1"), sync(1), sync(0),
      on(0, .restore), sync(0), sync(1),
    ],
    "an heir's archive is older than the remote": [
      on(0, .phrase), on(0, .add), on(0, .backUp), on(1, .put), sync(1),
    ],
    "an heir's archive is older than the password": [
      on(0, .phrase), on(0, .add), on(0, .backUp), on(0, .password), on(1, .put), sync(1),
    ],
  ]

  private static func on(
    _ device: Int, _ act: Step.Act, _ path: String? = nil, in folder: String = ""
  ) -> Step {
    Step(device: device, act: act, path: path, folder: folder)
  }

  private static func open(_ device: Int) -> Step { on(device, .openFolders, "all") }
  private static func sync(_ device: Int) -> Step { on(device, .sync, "all") }
}
