import CofferKit

extension Route {
  /// Every request that the agent takes on its own socket.
  static let all =
    ofVault + ofDrafts + ofPrograms + ofHealth + ofLists + ofTidying + ofAlbums + ofMirrors
    + ofPairing
    + ofSidecars

  private static let ofVault = [
    // Items
    Route(GetItem.self),
    Route(ListItems.self),
    Route(SearchItems.self),
    Route(GetValue.self),
    Route(GetDetails.self),
    Route(GetHistory.self),
    Route(AddItem.self),
    Route(EditItem.self),
    Route(HoldCode.self),
    Route(RestoreRevision.self),
    Route(ForgetHistory.self),
    Route(CheckVacancy.self),
    Route(MoveItems.self),
    Route(IssueCode.self),
    Route(GetCodeURI.self),
    Route(GetPasskey.self),
    Route(SetPasskeyBackup.self),

    // Folders
    Route(MakeFolder.self),
    Route(ProtectFolder.self),
    Route(UnprotectFolder.self),
    Route(UnlockFolder.self),
    Route(LockFolder.self),
    Route(CloseFoldersToOthers.self),
    Route(HoldLease.self),
    Route(EndLease.self),
    Route(ChangeFolderPassword.self),
    Route(CheckFolder.self),
    Route(OpenFolders.self),

    // Trash
    Route(RemoveItems.self),
    Route(CheckPurge.self),
    Route(ListTrash.self),
    Route(RestoreFromTrash.self),
    Route(UndoRemoval.self),
    Route(EraseFromTrash.self),
    Route(EmptyTrash.self),
    Route(IsTrashWithheld.self),

    // Files
    Route(PutFiles.self),
    Route(PutStream.self),
    Route(PutStreams.self),
    Route(ExamineFiles.self),
    Route(AttachStream.self),
    Route(ReadFile.self),
    Route(Extract.self),
    Route(PrepareCopy.self),
    Route(ReadCopy.self),

    // Media
    Route(ListTimeline.self),
    Route(GetThumbnails.self),
    Route(GetPreview.self),
    Route(ReadPreview.self),
    Route(GetPlayback.self),
    Route(ReadSegment.self),
    Route(MakeThumbnails.self),
    Route(ReadTexts.self),

    // Transfer
    Route(ImportItems.self),

    // Sync
    Route(Sync.self),
    Route(ListRemotes.self),
    Route(RemoveRemote.self),
    Route(SetAutomaticSync.self),
    Route(FollowPassword.self),
    Route(ListOffers.self),
    Route(ListDevices.self),
    Route(RenameDevice.self),
    Route(ListConflicts.self),
    Route(ResolveConflict.self),

    // Archives
    Route(SaveArchive.self),
    Route(WriteArchive.self),
    Route(WriteDeviceArchive.self),
    Route(NoteBackup.self),
    Route(StartAutoBackup.self),
    Route(StopAutoBackup.self),
    Route(GetCopies.self),

    // Upkeep
    Route(Compact.self),
    Route(Verify.self),
    Route(Repair.self),

    // The room
    Route(GetRoom.self),
    Route(GetStanding.self),
    Route(SetDiscreet.self),
    Route(AcceptPoorHiding.self),

    // Keys
    Route(GetSecretKey.self),
    Route(ListRecoveryPhrases.self),
    Route(Reopen.self),

    // The connection
    Route(Prove.self),
  ]

  static let byName = Dictionary(uniqueKeysWithValues: all.map { ($0.name, $0) })
}
