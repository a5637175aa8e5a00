import CofferKit

extension Message {
  var forApp: String { worded(by: \.forApp) }
}

extension CofferError {
  var forApp: String { message.forApp }
}

extension Remedy {
  /// What to do, for someone who has no terminal.
  var forApp: String {
    switch self {
    // Getting in
    case .unlockForLonger: "Choose a longer auto-lock time under Settings, then try again."
    case .doWithoutAgent: "Try again, or start Coffer anew."
    case .endAgent: "Log out and in again, which ends it."
    case .setRuntimeFolder: "Log out and in again, or ask whoever looks after this computer."
    case .setAutoLock: "Set it again under Settings."
    case .setPIN: "Unlock with your password. A PIN can be set under Settings."
    case .setPINAgain: "Unlock with your password, then set the PIN again under Settings."
    case .setFingerprint: "Unlock with your password. It can be turned on under Settings."
    case .setFingerprintAgain: "Unlock with your password, then turn it on again under Settings."
    case .tryFingerprint: "It can be turned on under Settings."
    case .unlockFirst, .unlockWithNewPassword, .unlockWithPasswordOnce, .giveProof, .givePassword,
      .replaceAgent:
      description

    // The store and its Secret Key
    case .makeOrFindStore: "Reload the page to make one, or to bring yours here."
    case .useOrNameStore: "Reload the page to unlock it."
    case .nameOtherPlace: "Move that file away, then try again."
    case .nameNewStore: "Bring it to a computer, or a user, that has no vault yet."
    case .restoreSecretKey: "Reload the page, and enter the 12 words."
    case .checkWordsElsewhere: "Check them under Settings on the other device."
    case .forgetDevices: "Open the vault on that device to see them."
    case .checkPhraseAndStore: "Check the words, and that they are this vault's."
    case .restoreSecretKeyOrHeader:
      "Enter the 12 words again. If they are refused, restore a backup."
    case .rememberSecretKey, .useWords: description

    // Items
    case .replaceItem: "Choose another name."
    case .findItem: "It may have been moved or removed."
    case .listFolder: "Open it, and choose an item inside."
    case .showItem: "It may have been changed elsewhere."
    case .addCode: "Edit it to give it one."
    case .storeAsFile: "Attach larger things as files."
    case .storeUnchecked: "If it is not an English BIP39 phrase, choose to store it unchecked."
    case .leaveOutTime: "Ask for its next code."
    case .addField, .moveItem, .nameCardCode, .leaveOutCounter: description

    // Files
    case .readAsFile: "Download it."
    case .readAsFields: "Open it to see its fields and attachments."
    case .getOrExport: "Open it, or export the vault under Backup and sync."
    case .exportTheRest: "An export, under Backup and sync, has those."
    case .replaceFile: "Add it to another folder."
    case .storeElsewhere: "Add the file to another folder."
    case .pipeItIn: "Save what it gives in a file, and add that."
    case .replaceOnDisk: "Choose another folder."
    case .overwriteOutput: "Choose another folder, or try again."
    case .makeThumbnails: "The rest are made in the background."
    case .examineMedia: "If it is one, open Photos to have it looked at."
    case .keepAlike, .putAgain, .repeatForRest, .repeatRequest: description

    // The trash
    case .seeMirrors, .seePhones: "Look under Phone and family."
    case .changePhoneAddress: "If that is for good, choose another under Phone and family."
    case .revokeAllPhones: "Turn phones off first, under Phone and family."
    case .renewPhoneCertificate: "Renew it under Phone and family."
    case .removeMirror: "End the mirror under Phone and family."
    case .giveMirrorPassword: "Give it a new password under Phone and family."
    case .stopWaitingAtMirror:
      "Sync that device, or if it is lost, stop waiting for it under Phone and family."
    case .putBackInMirror:
      "Sync that device, or do the same to them here. To share them again, stop waiting under Phone and family."
    case .followMirrorPassword:
      "If its password was changed elsewhere, enter the new one under Phone and family."
    case .generateMirrorPassword: "Leave it empty, to have one made for you."
    case .strengthenMirrorPassword: "Give it a stronger one in a KeePass app first."
    case .chooseMirrorFolder: "Choose a folder for it."
    case .seeTrash: "It may have been restored or erased."
    case .seeOwnTrash: "Look in the trash."
    case .restoreElsewhere: "Rename what is there, and try again."
    case .restoreInPlace: "Choose one thing in it."
    case .restoreFolderItself: "To bring that back, restore that folder."
    case .showWholeTrash: "Enter the vault's password in the trash to see that too."
    case .giveFormerFolderPassword: "Restore it from the trash to enter that."
    case .confirmDate: "If it is right, turn on automatic date and time in the system's settings."
    case .restoreFromTrash, .restoreOldPassword, .restoreWholeCopy, .removeRecursively,
      .emptyOtherTrash, .confirmDateOrEmpty:
      description

    // Locked folders
    case .unlockFolder: "Unlock it under Folders."
    case .unlockFolderAgain: "Unlock it under Folders, then try again."
    case .unlockFolderToSeal: "What came is locked too when you next unlock the folder."
    case .unlockWithOtherPassword: "Enter that one too."
    case .unlockForConflicts: "Unlock it under Backup and sync."
    case .protectFolder: "Give it one under Folders."
    case .protectFolderAgain: "Give it a password again under Folders."
    case .unprotectFolder: "Enter it to bring that back."
    case .changeFolderPassword: "Change it under Folders."
    case .keepOneFolderPassword:
      "To have only one, open it with both, and then change its password under Folders."
    case .includeFolder, .includeTrashedFolder, .unprotectLater, .unprotectWithOtherPassword:
      description

    // Sync
    case .sync: "Press Sync now."
    case .followPassword: "Press Sync now to enter the new one."
    case .addRemote: "Add one under Backup and sync."
    case .listRemotes: "Reload the page."
    case .replaceRemote: "Stop syncing with it, and add an empty place."
    case .changeOnePassword: "Change one of the two under Settings, or use another place."
    case .checkRemote: "Check its disk, then sync again."
    case .checkRemoteElsewhere: "Sync a device that has the vault, then try again."
    case .pruneIfFull: "If it is full, make room there. They go by themselves within 30 days."
    case .reviewOffered: "Review them under Backup and sync."
    case .takeBack: "If that was not you, choose I lost a device under Settings."
    case .followRival:
      "If that device is yours, give its password under Backup and sync. If not, change the storage's own password."
    case .giveNewWords: "Give its new 12 words as well."
    case .sendKey: "Press Sync now once it is in reach."
    case .renewRemoteWords:
      "Change the password under Settings to have your synced copies take the new words."
    case .joinByPhrase: "The recovery phrase merges the two."
    case .makePhrase: "Make a new one under Settings."
    case .listPhrases: "Settings shows which still work."
    case .revokeUnknownPhrase: "If it is not yours, choose I lost a device under Settings."
    case .decidePhrases: "Say whether to keep it or to end it."
    case .pruneRemote:
      "To erase it sooner, sync every device, and then choose Clear out in its menu, under Backup and sync."
    case .pruneToGiveUp: "Until then they do no harm."
    case .settleConflicts: "Choose between them under Backup and sync."
    case .listConflicts: "It may have been settled elsewhere."
    case .refillRemote: "Plug it in or connect to it, or add it again to fill it anew."
    case .catchUpByRemote: "Open it with that one, add the place that you sync with, and sync."
    case .shareOneRemote: "Have both devices sync with the same place."
    case .setUpRclone:
      "Set it up in that program, then choose Cloud storage. For a folder, press Browse."
    case .nameRcloneRemote: "Enter the name that you gave the storage in rclone."
    case .syncOtherDevice, .chooseEmptyPlace, .chooseEmptyPlaceOrJoin, .checkRclone,
      .mergeDuplicates:
      description

    // Damage and backups
    case .verify: "Check for damage, under Backup and sync."
    case .repair: "Check for damage, under Backup and sync."
    case .repairAndBackUp: "Check for damage, under Backup and sync, then back up again."
    case .repairFromArchive: "Restore it under Backup and sync."
    case .repairFromElsewhere: "Sync, or restore another backup, to get it."
    case .growRoom: "Add room under Settings."
    case .decideOnHiding: "Say under Settings whether it must stay hidden."
    case .acceptOlderCopy:
      "If you did not do that, look for the newer one. To accept this one, check for damage under Backup and sync, and repair."
    case .copyToOtherDisk: "Copy the vault's folder to another disk, and check it for damage there."
    case .giveFilePassword: "Enter that too."
    case .importInstead: "For another program's export, choose Import."
    case .restoreWithWords: "Restore it on the device that made it."
    case .giveArchiveWords: "Enter the 12 words that the vault had then, or its recovery phrase."
    case .allowWeakPassword: description
    case .makeCopy: "Back up to another disk, or add a place to sync with."
    case .backUpAgain: description
    case .plugInBackupDisk: description
    case .recoverHere: "Choose “Forgot the password?” to give it a new one."
    case .syncBeforeRestoring: "Press Sync now first."
    case .includeDeviceOnly, .checkArchivePath, .restoreWithPassword: description

    // Importing and exporting
    case .chooseEncoding: "Choose the language that it was saved in, or save it as UTF-8."
    case .chooseKnownEncoding, .chooseOtherEncoding: "Choose another."
    case .nameNoEncoding: "Start the import again, and choose no language."
    case .giveInnerPassword: "The app cannot import an export that has two passwords."
    case .detectFormat: "Check that it is the right file."
    case .nameFormat: "An export of VivoPay cannot be imported in the app."
    case .giveAndOTPPassword: "If it is a backup of andOTP, enter its password."
    case .seeFormats: "For a backup of Coffer, choose Restore. Any file can be added as it is."
    case .storeAsItIs: "It can be added as a file."
    case .importCodes: "Import it under Backup and sync."
    case .cropOrImport: "Crop it to one, or import it under Backup and sync."
    case .giveKeyFile: "Check it, and if there is a key file, choose that too."
    case .nameColumns: "Name them under “It is a table”."
    case .nameColumnsIfTable: "If it is a table, name its columns under “It is a table”."
    case .importGnuPGKey: "Import that key in your key manager."
    case .exportWithoutFiles: "Choose the format that keeps everything, or make a backup."
    case .installCurl: "Install it with the system's software manager."
    case .nameKnownColumn, .nameByHeading, .addSites, .attachFile, .exportWithFiles,
      .dropKeyPassphrase:
      description
    case .exportToFiles: "A download is one file, so choose another format."

    // Security keys
    case .giveSecurityKeyPIN: "Enter it, and try again."
    case .listSecurityKeys: "See them under Settings."
    case .addSecurityKeyWithPIN: "Add it with its PIN, and not for a touch alone."
    case .addSecurityKeyWithoutPIN: "Add it for a touch alone, or use a newer key."
    case .addSecurityKeyAgain: "Then add the security keys again, under Settings."
    case .replaceSecurityKey: "Remove the key under Settings, and add it again."
    case .removeLostSecurityKey: "If the key is lost, remove it under Settings."

    // Browsers
    case .revokeOnePairing: "Remove one under Settings."
    case .revokeAllPairings: description

    // This device
    case .checkKeystore: "Check this device under Settings."
    case .moveKeysToTPM: "Whoever looks after this computer can move the keys to the TPM."
    case .moveKeysIfTPM:
      "If it has a TPM, whoever looks after this computer can move the keys there."
    case .moveKeysToKeyring: "Whoever looks after this computer can move the keys to the keyring."
    case .moveKeysToFiles: "Whoever looks after this computer can move the keys to files."
    case .switchKeystore:
      "Delete neither. Whoever looks after this computer can switch to the one that opens your vault."
    case .startKeystoreAfresh:
      "If it is gone for good, whoever looks after this computer can switch to another keystore. Then enter the 12 words again."
    case .scheduleFading: "Open Coffer soon after an item has faded."
    case .unmaskTimer: "Whoever looks after this computer can unmask coffer-fade.timer."
    case .enableTimer: "Whoever looks after this computer can enable coffer-fade.timer."
    case .checkMemoryLimit:
      "Whoever looks after this computer can check the limit on locked memory."
    case .setLockoutPassword:
      "Whoever looks after this computer can give the TPM a lockout password."
    case .limitGuesses:
      "Whoever looks after this computer can have the TPM lock out after 10 wrong tries."
    case .endLockout: "Unlock with your password."
    case .removeOwnerPassword: "Whoever looks after this computer can remove it."
    case .freeTPMMemory: "Whoever looks after this computer can see what fills it."
    case .checkFingers:
      "Unlock with your password, check the fingers in the system's settings, then turn it on again under Settings."
    case .namePrintsFolder:
      "Unlock with your password. Whoever looks after this computer can tell the helper their folder."
    case .installHelper:
      "Unlock with your password. Whoever looks after this computer can install the helper."
    case .checkDeviceAgain, .replaceKeyringEntry, .lockByHand, .checkSwap, .encryptSwap, .checkDisk,
      .decodeTPMError, .enrolFinger, .testReader, .readHelperLog:
      description
    }
  }
}
