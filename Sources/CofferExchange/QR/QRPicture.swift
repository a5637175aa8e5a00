import CofferCredentials
import CofferMedia
import CofferModel
import CofferSystem

/// Reads QR codes from a picture, in the sandbox of the media worker.
package enum QRPicture {
  /// Whether the bytes begin as a PNG, JPEG, GIF, TIFF, WebP, HEIC or AVIF file does.
  package static func isPicture(_ bytes: some Collection<UInt8>) -> Bool {
    MediaFormat(startingWith: ArraySlice(bytes.prefix(MediaFormat.signatureSize)))?.kind == .picture
  }

  /// What each code says. There is at least one.
  package static func codes(in picture: ArraySlice<UInt8>, until stop: Cancellation) throws
    -> [String]
  {
    guard isPicture(picture) else {
      throw CofferError.notThatFormat
    }
    let settings = MediaWorker.Settings(folder: try CurrentProcess.sibling("coffer").parent)
    do {
      let codes = try MediaWorker(settings, until: stop).codes(in: picture)
      guard codes.isEmpty else { return codes }
    } catch let failure as MediaWorker.Failure {
      if case .unavailable = failure { throw CofferError(.failed, "\(failure)") }
      throw CofferError(
        .invalid,
        "The picture cannot be read. \(failure) Crop it to the code, and save it as a PNG.")
    }
    throw CofferError(
      .invalid,
      "No QR code can be read in the picture. Take a sharper one, with a margin round the code.")
  }

  /// The one code of a picture that is to hold one account.
  package static func onlyCode(in picture: ArraySlice<UInt8>, until stop: Cancellation) throws
    -> String
  {
    let all = try codes(in: picture, until: stop)
    // Pages that show an account's code often show one for an app store too.
    let accounts = all.filter { CodeURI($0)?.holdsCodes == true }
    guard accounts.count == 1 else {
      throw accounts.isEmpty
        ? CofferError(
          .invalid,
          "The picture's QR code is not that of a one-time code. Look for the site's setup key.")
        : CofferError(
          .invalid, "The picture has \(accounts.count) QR codes.", remedy: .cropOrImport)
    }
    return accounts[0]
  }
}
