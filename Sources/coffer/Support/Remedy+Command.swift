import CofferDevice
import CofferKit

extension Message {
  var forCommand: String {
    guard case .mappingNeeded(let cause, let mapping) = reason else {
      return worded(by: \.forCommand)
    }
    let options = mapping.map { "--map \($0)" }.joined(separator: " ")
    return worded(by: \.forCommand, reason: "\(cause) To read it, add '\(options)'.")
  }
}

extension CofferError {
  var forCommand: String { message.forCommand }
}

extension Remedy {
  /// What to type.
  var forCommand: String {
    switch self {
    // Getting in
    case .unlockFirst: "Run 'coffer unlock', then try again."
    case .unlockWithNewPassword: "Run 'coffer unlock' with its new password."
    case .unlockWithPasswordOnce: "Run 'coffer unlock' with the password once."
    case .unlockForLonger: "Unlock it for longer, or use --password-file."
    case .giveProof: "Run this at a terminal, or give --password-file, --pin-file or --fingerprint."
    case .givePassword: "Give it with --password-file."
    case .doWithoutAgent: "Give the password with --password-file to do without it."
    case .endAgent: "End its process, or give the password with --password-file."
    case .replaceAgent: "Run 'coffer lock', then try again."
    case .setRuntimeFolder: "Set XDG_RUNTIME_DIR to a folder that is yours alone."
    case .setAutoLock: "Set it again with 'coffer auto-lock'."
    case .setPIN: "Unlock with your password; 'coffer pin' sets a PIN."
    case .setPINAgain: "Unlock with your password, then set the PIN again with 'coffer pin'."
    case .setFingerprint: "Unlock with your password; 'coffer fingerprint' sets it up."
    case .setFingerprintAgain: "Unlock with your password, then run 'coffer fingerprint' again."
    case .tryFingerprint: "'coffer fingerprint' sets it up."

    // The store and its Secret Key
    case .makeOrFindStore:
      "Make one with 'coffer init', bring yours here with 'coffer restore' or 'coffer join', or name another with --store."
    case .useOrNameStore: "Use it, or name another with --store."
    case .nameOtherPlace: "Name another place with --store."
    case .nameNewStore: "Name a new --store."
    case .checkPhraseAndStore: "Check the words and --store."
    case .restoreSecretKey: "Run 'coffer secret-key restore' and give the 12 words."
    case .restoreSecretKeyOrHeader:
      "Run 'coffer secret-key restore'; if it refuses the words, copy the header files back from a backup."
    case .rememberSecretKey: "Run 'coffer secret-key restore' first."
    case .checkWordsElsewhere: "Check them with 'coffer secret-key' on the other device."
    case .useWords: "Your password with the 12 words (--words-file) always opens the vault."
    case .forgetDevices: "If that is gone for good, run 'coffer vault forget-devices'."

    // Items
    case .replaceItem: "Choose another name, or replace it with --force."
    case .findItem: "Look for it with 'coffer find'."
    case .listFolder: "Run 'coffer ls' on it, and name an item inside."
    case .showItem: "See what it has with 'coffer show'."
    case .addField: "Add one with 'coffer edit'."
    case .addCode: "Give it one with 'coffer edit PATH otp'."
    case .moveItem: "'coffer mv' changes its path."
    case .storeAsFile: "Store larger things with 'coffer put'."
    case .storeUnchecked:
      "If it is not an English BIP39 phrase, store it as it is with --unchecked."
    case .nameCardCode: "Name it as in 'coffer edit CARD code --until-lock'."
    case .leaveOutTime: "Leave out '--at'."
    case .leaveOutCounter: "Leave out '--counter'."

    // Files
    case .readAsFile: "Read it with 'coffer cat' or 'coffer extract'."
    case .readAsFields: "Use 'coffer get', or name an attachment with --attachment."
    case .getOrExport: "Use 'coffer get' or 'coffer export'."
    case .exportTheRest: "'coffer export' writes those."
    case .replaceFile: "Store it elsewhere with --to, or replace it with --force."
    case .storeElsewhere: "Store the file elsewhere with --to."
    case .keepAlike: "Ask for the same, or change that with 'coffer edit'."
    case .putAgain: "Put it again with --force."
    case .pipeItIn: "To store what it gives, use 'coffer put -'."
    case .replaceOnDisk: "Extract elsewhere, or replace it with --force."
    case .overwriteOutput: "Choose another name, or replace it with --force."
    case .makeThumbnails: "'coffer thumbnails' makes the rest."
    case .examineMedia: "If it is one, run 'coffer thumbnails'."
    case .repeatForRest: "Run the same command again for the rest."
    case .repeatRequest: "Run the same command again."

    // The trash
    case .seeMirrors: "See 'coffer mirror list'."
    case .removeMirror: "'coffer mirror remove' ends it."
    case .giveMirrorPassword: "Give it a new one with 'coffer mirror password FILE'."
    case .stopWaitingAtMirror: "Sync that device, or if it is lost, run 'coffer mirror take FILE'."
    case .putBackInMirror:
      "Sync that device, or do the same to them here. 'coffer mirror take FILE --put-back' shares them again."
    case .followMirrorPassword:
      "If its password was changed elsewhere, give the new one: 'coffer mirror password FILE --type'."
    case .generateMirrorPassword: "Give none, to have one generated; or add --key-file, or --force."
    case .strengthenMirrorPassword: "Give it a stronger one in a KeePass app first, or add --force."
    case .chooseMirrorFolder: "Name a folder for it with --folder, or add --yes."
    case .seePhones: "See 'coffer phone list'."
    case .revokeAllPhones: "Run 'coffer phone revoke --all' first."
    case .renewPhoneCertificate: "Renew it with 'coffer phone certificate'."
    case .changePhoneAddress:
      "If that is for good, choose another with 'coffer app --phone --listen ADDRESS:PORT'."
    case .seeTrash: "See what is with 'coffer trash'."
    case .seeOwnTrash: "See 'coffer trash'."
    case .restoreFromTrash: "Bring it back with 'coffer trash restore'."
    case .restoreElsewhere: "Restore it elsewhere with --to."
    case .restoreInPlace: "Leave out --to, or name one thing in it."
    case .restoreOldPassword:
      "Until that is given here, and for 30 days at most, 'coffer trash restore' brings the old one back."
    case .restoreWholeCopy:
      "See 'coffer trash --all -r', and get it with 'coffer trash restore --to'."
    case .showWholeTrash: "Run 'coffer trash --all' and give the vault's password."
    case .giveFormerFolderPassword: "Give that with --folder-password-file, and run this again."
    case .removeRecursively: "Add -r to remove them all."
    case .emptyOtherTrash: "To erase it sooner, sync there and run 'coffer trash empty'."
    case .confirmDateOrEmpty:
      "'coffer fade' confirms the date, and 'coffer trash empty' erases them all."
    case .confirmDate: "If it is right, run 'coffer fade'."
    case .restoreFolderItself: description

    // Locked folders
    case .unlockFolder: "Run 'coffer folder unlock' on it, or give --folder-password-file."
    case .unlockFolderAgain: "Run 'coffer folder unlock', then try again."
    case .unlockFolderToSeal: "What came is sealed at the next 'coffer folder unlock'."
    case .unlockWithOtherPassword: "Run 'coffer folder unlock' with that one too."
    case .unlockForConflicts: "Run 'coffer conflicts' with the folder unlocked."
    case .includeFolder: "Give --folder-password-file to include it."
    case .includeTrashedFolder:
      "Restore it from the trash and give --folder-password-file to include it."
    case .protectFolder: "Give it one with 'coffer folder protect'."
    case .protectFolderAgain: "Lock it again with 'coffer folder protect'."
    case .unprotectFolder: "Run 'coffer folder unprotect' on it."
    case .unprotectLater: "Run the same command again when they can."
    case .unprotectWithOtherPassword:
      "Run the same command again, with the password that it got there."
    case .changeFolderPassword: "Change it with 'coffer folder passwd'."
    case .keepOneFolderPassword:
      "To have only one, open it with both, and then run 'coffer folder passwd'."

    // Sync
    case .sync: "Run 'coffer sync'."
    case .followPassword:
      "Run 'coffer sync' at a terminal, or give the new one with --new-password-file."
    case .syncOtherDevice: "Check it, and that the other device has run 'coffer sync'."
    case .addRemote: "Add one with 'coffer remote add'."
    case .listRemotes: "See which are with 'coffer remote list'."
    case .refillRemote: "Mount it, or fill it anew with 'coffer remote add'."
    case .replaceRemote: "Run 'coffer remote remove', and add an empty place."
    case .chooseEmptyPlaceOrJoin:
      "Choose an empty place, or if this vault is there, run 'coffer join' with its 12 words."
    case .changeOnePassword: "Change one of the two with 'coffer passwd', or use another place."
    case .catchUpByRemote:
      "Open it with that one, and run 'coffer remote add' and 'coffer sync' to catch up."
    case .shareOneRemote:
      "Give both devices one remote, or to move a store, copy its folder and run 'coffer secret-key restore'."
    case .checkRemote: "Check its disk, then run 'coffer sync --check'."
    case .checkRemoteElsewhere: "Run 'coffer sync --check' on a device that has the vault."
    case .pruneIfFull: "If it is full, 'coffer sync --prune' removes them."
    case .reviewOffered:
      "'coffer sync --review' shows them and asks, and 'coffer sync --prune' gives them up."
    case .takeBack: "If that was not you, run 'coffer passwd --rotate'."
    case .followRival:
      "If that device is yours, run 'coffer sync --follow' with the password that was set there. If not, change the storage's own credentials, and run 'coffer sync --prune'."
    case .giveNewWords: "Give its new 12 words with --new-words-file."
    case .sendKey: "Run 'coffer sync' once it is in reach."
    case .renewRemoteWords: "Run 'coffer passwd' to have the remotes take the new words."
    case .joinByPhrase: "Run 'coffer join' with the recovery phrase, which merges the two."
    case .makePhrase: "'coffer recovery' makes a new one."
    case .listPhrases: "'coffer recovery list' shows which still work."
    case .revokeUnknownPhrase: "If it is not yours, run 'coffer passwd --rotate'."
    case .decidePhrases:
      "See it with 'coffer recovery list', and add --keep-phrases or --end-phrases."
    case .pruneRemote: "To erase it sooner, sync every device, and then run 'coffer sync --prune'."
    case .pruneToGiveUp: "'coffer sync --prune' gives them up."
    case .settleConflicts: "Run 'coffer conflicts'."
    case .listConflicts: "See which there are with 'coffer conflicts'."
    case .setUpRclone:
      "Set it up with 'rclone config', then name it as rclone:NAME:PATH. For a folder with a colon in its name, start with ./."
    case .nameRcloneRemote:
      "Write it as rclone:NAME:PATH, where NAME is one that 'rclone listremotes' shows."
    case .checkRclone:
      "Check the network, the free space there and 'rclone config', then try again."
    case .mergeDuplicates: "Try again, or merge them with 'rclone dedupe'."
    case .chooseEmptyPlace: description

    // Damage and backups
    case .verify: "Run 'coffer verify' to see what is affected."
    case .repair: "Run 'coffer verify --repair'."
    case .repairAndBackUp: "Run 'coffer verify --repair', then back up again."
    case .repairFromArchive: "Run 'coffer verify --repair --from' with it."
    case .repairFromElsewhere:
      "'coffer verify --repair' gets it from a remote, or with --from, from another archive."
    case .growRoom: "Run 'coffer room SIZE' first, or add --yes to go ahead all the same."
    case .decideOnHiding:
      "Run 'coffer vault discreet on' if it must stay hidden, or else 'coffer vault discreet off'."
    case .acceptOlderCopy:
      "If you did not do that, look for the newer one. 'coffer verify --repair' accepts this one."
    case .copyToOtherDisk: "Copy the store to another disk, and run 'coffer verify' there."
    case .includeDeviceOnly: "Add --include-device-only to have them too."
    case .giveFilePassword: "Give it with --file-password-file."
    case .checkArchivePath: "Check the path. For a deleted item, run 'coffer trash restore'."
    case .importInstead: "For another program's export, run 'coffer import'."
    case .restoreWithWords:
      "Restore it into a new --store, and give the 12 words with --words-file."
    case .restoreWithPassword: "Run this again with the vault's password."
    case .giveArchiveWords:
      "Give the 12 words that the vault had then, or its recovery phrase, with --words-file."
    case .allowWeakPassword:
      "Choose five or more random words, or give it no password of its own. --force takes this one, and overwrites the file if it is there."
    case .makeCopy:
      "Run 'coffer backup auto' with a folder on another disk, or 'coffer remote add'."
    case .backUpAgain: "Run 'coffer backup' again."
    case .plugInBackupDisk: "Plug it in, or name the folder again with 'coffer backup auto'."
    case .recoverHere: "Run 'coffer recovery use' to give it a new one."
    case .syncBeforeRestoring: "Run 'coffer sync' first, or restore it into a new --store."

    // Importing and exporting
    case .chooseEncoding:
      "Name its encoding, as in '--encoding windows-1252', or save it as UTF-8 (in Excel, 'CSV UTF-8')."
    case .chooseKnownEncoding: "Name one that 'iconv -l' lists, such as windows-1252."
    case .chooseOtherEncoding:
      "Give '--encoding' another. UTF-16 with no mark is utf-16le or utf-16be."
    case .nameNoEncoding:
      "Import it without '--encoding'. If that is wrong, convert it to UTF-8 with iconv first."
    case .giveInnerPassword: "Import it at a terminal, and give that one second."
    case .detectFormat: "Leave out '--format' to have its format detected."
    case .nameFormat: "If it is an export of VivoPay, add '--format vivopay'."
    case .giveAndOTPPassword: "If it is a backup of andOTP, give --file-password-file."
    case .seeFormats:
      "See 'coffer help import' for those. 'coffer restore' reads Coffer's archives, and 'coffer put' stores any file as it is."
    case .storeAsItIs: "Store it as it is with 'coffer put'."
    case .importCodes: "Read it with 'coffer import'."
    case .cropOrImport: "Crop it to one, or use 'coffer import'."
    case .giveKeyFile: "Check it, and if there is a key file, give it with --key-file."
    case .nameColumns: "Name them, as in '--map title=1 --map password=3'."
    case .nameColumnsIfTable:
      "If it is a table, name its columns, as in '--map title=1 --map password=3'."
    case .nameKnownColumn: "Give '--map' a heading, or a number from 1."
    case .nameByHeading: "If that row is the headings, give '--map' one of them."
    case .importGnuPGKey: "Import that key with 'gpg --import'."
    case .addSites: "Add its sites with 'coffer edit --url'."
    case .attachFile: "Add it with 'coffer edit --attach'."
    case .exportToFiles: "Name the first with -o."
    case .dropKeyPassphrase:
      "A copy of the key with no passphrase works: make one with 'ssh-keygen -p -f COPY'."
    case .exportWithFiles: "Export again without '--without-files'."
    case .exportWithoutFiles: "Export with '--without-files', and get those with 'coffer extract'."
    case .installCurl: "Install it, or use --hash-list."

    // Security keys
    case .giveSecurityKeyPIN: "Give it with --key-pin-file."
    case .listSecurityKeys: "Run 'coffer security-key list' to see them."
    case .addSecurityKeyWithPIN: "Add it without --no-pin."
    case .addSecurityKeyWithoutPIN: "Run 'coffer security-key add --no-pin', or use a newer key."
    case .addSecurityKeyAgain: "Then run 'coffer security-key add' for each key."
    case .replaceSecurityKey: "Run 'coffer security-key remove', and add it again."
    case .removeLostSecurityKey:
      "If the key is lost, run 'coffer security-key remove --words-file FILE'."

    // Browsers
    case .revokeOnePairing: "Make room with 'coffer browser revoke'."
    case .revokeAllPairings: "Run 'coffer browser revoke --all', and pair each browser again."

    // This device
    case .checkDeviceAgain: "Run 'coffer doctor' again afterwards."
    case .checkKeystore: "Run 'coffer doctor', or choose another keystore."
    case .moveKeysToTPM: "Run 'coffer keystore move tpm'."
    case .moveKeysIfTPM: "If there is a TPM, run 'coffer keystore move tpm' instead."
    case .moveKeysToKeyring: "Run 'coffer keystore move secret-service'."
    case .moveKeysToFiles: "Run 'coffer keystore move file'."
    case .switchKeystore:
      "Set COFFER_KEYSTORE to each in turn to see which opens your vault and its device-only items, then run 'coffer keystore switch' with that one."
    case .startKeystoreAfresh:
      "If it is gone for good, run 'coffer keystore switch' with tpm, secret-service or file, and 'coffer secret-key restore --words-file FILE'."
    case .replaceKeyringEntry:
      "Delete it in your keyring manager, then run 'coffer secret-key restore --words-file FILE'."
    case .lockByHand: "Run 'coffer lock' before you leave, and keep the idle time short."
    case .scheduleFading: "Have cron run 'coffer fade' every hour."
    case .unmaskTimer: "Run 'systemctl --user unmask coffer-fade.timer'."
    case .enableTimer: "Run 'systemctl --user enable --now coffer-fade.timer'."
    case .checkSwap: "Check it with 'swapon --show' and 'lsblk'."
    case .encryptSwap: "Encrypt it (see 'man crypttab'), replace it with zram, or turn it off."
    case .checkDisk: "Check it with 'findmnt --target' and 'lsblk'."
    case .checkMemoryLimit: "Check it with 'ulimit -l'."
    case .setLockoutPassword:
      "Run 'tpm2_changeauth -c lockout file:-' (from tpm2-tools), type a long password, and keep it away from this device."
    case .limitGuesses:
      "Run 'tpm2_dictionarylockout --setup-parameters --max-tries=10 --recovery-time=3600 --lockout-recovery-time=86400 --auth=file:-' (from tpm2-tools) and type the TPM's lockout password."
    case .endLockout:
      "Unlock with your password, or end the lockout with 'tpm2_dictionarylockout --clear-lockout --auth=file:-'."
    case .removeOwnerPassword:
      "Remove it with 'tpm2_changeauth -c owner -p file:-', or use another keystore."
    case .freeTPMMemory: "See what fills it with 'tpm2_nvreadpublic', or use another keystore."
    case .decodeTPMError: "Try again; 'tpm2_rc_decode' explains the code."
    case .enrolFinger: "Unlock with your password; 'fprintd-enroll' enrols a finger."
    case .testReader: "Unlock with your password; 'fprintd-verify' tests the reader."
    case .checkFingers:
      "Unlock with your password, check the fingers with 'fprintd-list $USER', then run 'coffer fingerprint' again."
    case .namePrintsFolder:
      "Unlock with your password; '\(FingerprintError.helper) serve --prints' names their folder."
    case .readHelperLog: "Unlock with your password; 'journalctl -u coffer-fingerprint' says why."
    case .installHelper:
      "Run 'sudo \(FingerprintError.helper) install', or unlock with your password."
    }
  }
}
