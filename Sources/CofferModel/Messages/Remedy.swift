/// A next step that is taken differently at a terminal, in the app and in a program. Each front
/// words every one for its own users.
///
/// A step that is the same everywhere, such as to choose a shorter name, is part of the reason.
package enum Remedy: String, CaseIterable, Codable, Sendable {
  // Getting in
  case unlockFirst, unlockWithNewPassword, unlockWithPasswordOnce, unlockForLonger, giveProof
  case givePassword, doWithoutAgent, endAgent, replaceAgent, setRuntimeFolder, setAutoLock
  case setPIN, setPINAgain, setFingerprint, setFingerprintAgain, tryFingerprint

  // The store and its Secret Key
  case makeOrFindStore, useOrNameStore, nameOtherPlace, nameNewStore, checkPhraseAndStore
  case restoreSecretKey, restoreSecretKeyOrHeader, rememberSecretKey, checkWordsElsewhere
  case useWords, forgetDevices, growRoom, decideOnHiding, acceptOlderCopy

  // Items
  case replaceItem, findItem, listFolder, showItem, addField, addCode, moveItem, storeAsFile
  case storeUnchecked, nameCardCode, leaveOutTime, leaveOutCounter

  // Files
  case readAsFile, readAsFields, getOrExport, exportTheRest, replaceFile, storeElsewhere
  case keepAlike, putAgain, pipeItIn, replaceOnDisk, overwriteOutput, makeThumbnails
  case examineMedia, repeatForRest, repeatRequest

  // Mirrors
  case seeMirrors, removeMirror, giveMirrorPassword, followMirrorPassword, generateMirrorPassword
  case stopWaitingAtMirror, putBackInMirror
  case strengthenMirrorPassword, chooseMirrorFolder

  // Phones
  case seePhones, revokeAllPhones, renewPhoneCertificate, changePhoneAddress

  // The trash
  case seeTrash, seeOwnTrash, restoreFromTrash, restoreElsewhere, restoreInPlace
  case restoreFolderItself, restoreOldPassword, restoreWholeCopy, showWholeTrash
  case giveFormerFolderPassword, removeRecursively, emptyOtherTrash, confirmDateOrEmpty
  case confirmDate

  // Locked folders
  case unlockFolder, unlockFolderAgain, unlockFolderToSeal, unlockWithOtherPassword
  case unlockForConflicts, includeFolder, includeTrashedFolder, protectFolder
  case protectFolderAgain, unprotectFolder, unprotectLater, unprotectWithOtherPassword
  case changeFolderPassword, keepOneFolderPassword

  // Sync
  case sync, followPassword, syncOtherDevice, addRemote, listRemotes, refillRemote
  case replaceRemote, chooseEmptyPlace, chooseEmptyPlaceOrJoin, changeOnePassword
  case catchUpByRemote, shareOneRemote, checkRemote, checkRemoteElsewhere, pruneIfFull
  case pruneToGiveUp, pruneRemote, settleConflicts, listConflicts, setUpRclone
  case nameRcloneRemote, checkRclone, mergeDuplicates

  case reviewOffered, takeBack, followRival, giveNewWords, sendKey, renewRemoteWords, joinByPhrase
  // Recovery phrases
  case makePhrase, listPhrases, revokeUnknownPhrase, decidePhrases
  // Damage and backups
  case verify, repair, repairAndBackUp, repairFromArchive, repairFromElsewhere, copyToOtherDisk
  case includeDeviceOnly, giveFilePassword, checkArchivePath, importInstead, restoreWithWords
  case restoreWithPassword, syncBeforeRestoring
  case giveArchiveWords, allowWeakPassword, makeCopy, backUpAgain, plugInBackupDisk, recoverHere

  // Importing and exporting
  case chooseEncoding, chooseKnownEncoding, chooseOtherEncoding, nameNoEncoding
  case giveInnerPassword, detectFormat, nameFormat, giveAndOTPPassword
  case seeFormats, storeAsItIs, importCodes, cropOrImport, giveKeyFile, nameColumns
  case nameColumnsIfTable, nameKnownColumn, nameByHeading, importGnuPGKey, addSites, attachFile
  case exportWithFiles, exportWithoutFiles, exportToFiles, installCurl, dropKeyPassphrase

  // Security keys
  case giveSecurityKeyPIN, listSecurityKeys, addSecurityKeyWithPIN, addSecurityKeyWithoutPIN
  case addSecurityKeyAgain, replaceSecurityKey, removeLostSecurityKey

  // Browsers
  case revokeOnePairing, revokeAllPairings

  // This device
  case checkDeviceAgain, checkKeystore
  case moveKeysToTPM, moveKeysIfTPM, moveKeysToKeyring, moveKeysToFiles
  case switchKeystore, startKeystoreAfresh, replaceKeyringEntry, lockByHand, scheduleFading
  case unmaskTimer, enableTimer, checkSwap, encryptSwap, checkDisk, checkMemoryLimit
  case setLockoutPassword, limitGuesses, endLockout, removeOwnerPassword, freeTPMMemory
  case decodeTPMError, enrolFinger, testReader, checkFingers, namePrintsFolder, readHelperLog
  case installHelper
}
