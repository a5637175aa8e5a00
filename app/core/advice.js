// The vault's messages end with a next step, in the command's terms. These have the app's own.

/** What the vault says, and what is shown in its place. @type {[string, string][]} */
export const rewordings = [
  ["Choose another name, or replace it with --force.", "Choose another name."],
  ["Extract elsewhere, or replace it with --force.", "Choose another folder."],
  ["Store the file elsewhere with --to.", "Add the file to another folder."],
  ["Restore it elsewhere with --to.", "Rename what is there, and try again."],
  ["Run 'coffer folder unlock' on it, or give --folder-password-file.", "Unlock it under Folders."],
  ["Run 'coffer folder unlock', then try again.", "Unlock it under Folders, then try again."],
  [" --folder-password-file to include it.", " its password to include it."],
  ["Run 'coffer verify --repair'.", "Check for damage, under Backup and sync."],
  ["Run 'coffer verify' to see what is affected.", "Check for damage, under Backup and sync."],
  ["Run 'coffer conflicts'.", "Choose between them under Backup and sync."],
  ["Run 'coffer sync'.", "Press Sync now."],
  [
    "Run 'coffer remote remove', and add an empty place.",
    "Stop syncing with it, and add an empty place.",
  ],
  ["fill it anew with 'coffer remote add'.", "add it again to fill it anew."],
  ["the other device has run 'coffer sync'.", "the other device has synced."],
  [
    "Check them with 'coffer secret-key' on the other device.",
    "Check them under Settings on the other device.",
  ],
  [
    "Run 'coffer sync' at a terminal, or give the new one with --new-password-file.",
    "Press Sync now to enter the new one.",
  ],
  ["Add --include-device-only to have them too.", "A backup can include them if you ask."],
  ["Bring it back with 'coffer trash restore'.", "Restore it from there."],
  ["Look for it with 'coffer find'.", "It may have been moved or removed."],
  ["Store larger things with 'coffer put'.", "Attach larger things as files."],
  ["store it as it is with --unchecked.", "choose to store it unchecked."],
  ["Run 'coffer unlock' with the password once.", "Unlock with the password once."],
  ["then set the PIN again with 'coffer pin'.", "then set the PIN again under Settings."],
  ["Lock it again with 'coffer folder protect'.", "Give it a password again under Folders."],
  ["give it with --key-file.", "choose that too."],
  ["Name them, as in '--map title=1 --map password=3'.", "Name them under “It is a table”."],
  [
    "name its columns, as in '--map title=1 --map password=3'.",
    "name its columns under “It is a table”.",
  ],
  ["Read it with 'coffer import'.", "Import it under Backup and sync."],
  [
    "For another program's export, run 'coffer import'.",
    "For another program's export, choose Import.",
  ],
  ["Check the path. For a deleted item, run 'coffer trash restore'.", "Check the path."],
  ["sync there and run 'coffer trash empty'.", "sync there and empty its trash."],
  ["Run 'coffer conflicts' with the folder unlocked.", "Unlock it under Backup and sync."],
  [
    "will wait for 'coffer folder unlock' to be sealed.",
    "will be locked too when you next unlock the folder.",
  ],
  [" Run 'coffer folder unprotect' on it.", ""],
  [" Run 'coffer folder unlock' with that one too.", ""],
  [
    "'coffer trash restore' brings the old one back.",
    "restoring it from the trash brings the old one back.",
  ],
  ["See what is with 'coffer trash'.", "It may have been restored or erased."],
  [
    "Give that with --folder-password-file, and run this again.",
    "Restore it from the trash to enter that.",
  ],
  [
    "See 'coffer trash --all -r', and get it with 'coffer trash restore --to'.",
    "Restore it from the trash to have it now.",
  ],
  ["To bring that back, name that folder.", "To bring that back, restore that folder."],
  [
    "'coffer verify --repair' gets it from a remote, or with --from, from another archive.",
    "Sync, or restore another backup, to get it.",
  ],
  [
    "'coffer fade' confirms the date, and 'coffer trash empty' erases them all.",
    "Emptying the trash erases them all.",
  ],
  [
    "Run the same command again, with the password that it got there.",
    "Do this again, with the password that it got there.",
  ],
  ["Run the same command again when they can.", "Do this again when they can."],
  ["See which there are with 'coffer conflicts'.", "It may have been settled elsewhere."],
];

/** A message of the vault's, as the app shows it. @param {string} message */
export const reworded = (message) =>
  rewordings
    .reduce((text, [said, shown]) => text.replace(said, shown), message)
    // The page names a locked folder by its id, which means nothing to a person.
    .replace(/^(Another locked folder) is called '[\da-f]{32}' too/, "$1 has the same name");
