import CofferCredentials
import CofferKit
import CofferSystem

/// Reads QR codes from a picture, by way of the program `coffer-media`.
package enum QRPicture {
  /// Whether the bytes begin as a PNG, JPEG, GIF, WebP, HEIC or AVIF file does.
  package static func isPicture(_ bytes: some Collection<UInt8>) -> Bool {
    func has(_ text: String, at offset: Int) -> Bool {
      bytes.dropFirst(offset).starts(with: text.utf8)
    }
    return bytes.starts(with: [0x89, 0x50, 0x4e, 0x47]) || bytes.starts(with: [0xff, 0xd8, 0xff])
      || has("GIF89a", at: 0) || has("GIF87a", at: 0) || (has("RIFF", at: 0) && has("WEBP", at: 8))
      || (bytes.first == 0 && has("ftyp", at: 4))
  }

  /// What each code says. There is at least one.
  package static func codes(in picture: ArraySlice<UInt8>, until stop: Cancellation) throws
    -> [String]
  {
    let program = try CurrentProcess.sibling("coffer-media")
    let cannotRun = CofferError(
      .failed, "Cannot run \(program). Check that it is installed, with libvips and libzbar.")
    guard try DiskFiles().exists(program) else { throw cannotRun }
    let child = try Subprocess(
      [program.bytes, Array("qr".utf8)], input: .pipe, output: .pipe, errors: .null)
    defer { child.terminate() }
    do { try child.input?.write(picture, until: stop) } catch let error as SystemError
      where error.isBrokenPipe
    {
      // The program has ended, and its status says why.
    }
    child.input = nil
    let answer = try child.output?.readAll(limit: 16 << 20, until: stop) ?? []
    switch try child.wait(until: stop) {
    case .exited(0):
      guard let codes = try? [String](decoding: answer[...]), !codes.isEmpty else {
        throw CofferError(
          .invalid,
          "No QR code can be read in the picture. Take a sharper one, with a margin round the code."
        )
      }
      return codes
    case .exited(1): throw CofferError(.invalid, answer.printable)
    case .exited: throw cannotRun
    case .killed:
      throw CofferError(
        .invalid, "The picture crashed or stalled its decoder. Save it as a PNG, then try again.")
    }
  }

  /// The one code of a picture that is to hold one account.
  package static func onlyCode(in picture: ArraySlice<UInt8>, until stop: Cancellation) throws
    -> String
  {
    let all = try codes(in: picture, until: stop)
    // Pages that show an account's code often show one for an app store too.
    let accounts = all.filter { CodeURI($0)?.holdsCodes == true }
    guard accounts.count == 1 else {
      throw CofferError(
        .invalid,
        accounts.isEmpty
          ? "The picture's QR code is not that of a one-time code. Look for the site's setup key."
          : "The picture has \(accounts.count) QR codes. Crop it to one, or use 'coffer import'.")
    }
    return accounts[0]
  }
}
