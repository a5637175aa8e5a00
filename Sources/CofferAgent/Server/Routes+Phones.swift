import CofferKit

extension Route {
  /// What the person does about phones, at the computer.
  static let ofPairing = [
    Route(SetPhoneSite.self),
    Route(ListPhones.self),
    Route(InvitePhone.self),
    Route(GetInvitation.self),
    Route(ConfirmPhone.self),
    Route(CancelInvitation.self),
    Route(SetPhoneGrants.self),
    Route(RevokePhones.self),
    Route(CheckPhoneServer.self),
  ]

  /// Every request that the agent takes from a phone, by a socket that takes nothing else. Each checks
  /// the phone's key and grants itself.
  static let ofPhones = [
    Route(ActAsPhone.self),
    Route(ClaimInvitation.self),
    Route(GetPhoneStanding.self),
    Route(PhoneTimeline.self),
    Route(PhoneThumbnail.self),
    Route(PhonePreview.self),
    Route(PhoneReadPreview.self),
    Route(PhonePlayback.self),
    Route(PhoneSegment.self),
    Route(PhoneFile.self),
    Route(PhoneReadFile.self),
    Route(PhonePrepareCopy.self),
    Route(PhoneReadCopy.self),
    Route(PhoneItems.self),
    Route(PhoneItem.self),
    Route(PhoneCode.self),
  ]

  static let forPhonesByName = Dictionary(
    uniqueKeysWithValues: (ofPhones + ofSending).map { ($0.name, $0) })
}
