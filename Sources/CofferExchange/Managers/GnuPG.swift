import CofferCodecs
import CofferCrypto
import CofferModel
import CofferSystem

/// Opens OpenPGP messages with the person's own `gpg`, and so with their keys, over pipes.
final class GnuPG {
  static let armor = "-----BEGIN PGP MESSAGE-----"

  private let importer: Importer
  /// The one that last worked.
  private var passphrase: SecretBytes?

  init(for importer: Importer) { self.importer = importer }

  /// A passphrase is asked for only if gpg's agent does not have it.
  func decrypt(_ message: ByteRegion) throws -> ByteRegion {
    do { return try run(on: message, passphrase: passphrase) } catch
      where error as? CofferError == .wrongFilePassword
    {
      return try importer.withPassword { given in
        let plain = try run(on: message, passphrase: given)
        passphrase = given
        return plain
      }
    }
  }

  private func run(on message: ByteRegion, passphrase: SecretBytes?) throws -> ByteRegion {
    let command =
      "gpg --batch --no-tty --no-symkey-cache --skip-verify --status-fd 2 --output - --decrypt --pinentry-mode "
      + (passphrase == nil ? "error" : "loopback --passphrase-fd 0")
    guard
      let gpg = try? Subprocess(
        words(command).map { Array($0.utf8) }, input: .pipe, output: .pipe, errors: .pipe)
    else { throw CofferError(.failed, "Opening it takes gpg. Install GnuPG, then try again.") }
    defer { gpg.terminate() }
    let line = passphrase?.withCopy { Array($0.prefix { $0 != 10 }) + [10] } ?? []
    let (spool, start) = (importer.spool, importer.spool.size)
    var messages: [UInt8] = []
    try gpg.converse(message.stream().following(line), until: importer.options.stop) { plain in
      try spool.append(plain)
      guard spool.size - start <= unpackedLimit(ofSize: message.size) else {
        throw CodecError.unpacksTooFar
      }
    } messages: {
      messages += $0
      guard messages.count <= wholeLimit else { throw CodecError.tooLarge }
    }
    let status = messages[...].text.lines.filter { $0.hasPrefix("[GNUPG:] ") }.flatMap(words)
    if try gpg.wait(until: importer.options.stop).succeeded && status.contains("DECRYPTION_OKAY") {
      return spool.region(from: start)
    }
    // The low half of gpg's error numbers: a bad passphrase, a bad PIN, and no way to ask for one.
    let isRefused = zip(status, status.dropFirst()).contains {
      $0 == "pkdecrypt_failed" && [11, 85, 87].contains((Int($1) ?? 0) & 0xffff)
    }
    if isRefused || status.contains("NEED_PASSPHRASE_SYM") && !status.contains("BADMDC") {
      throw CofferError.wrongFilePassword
    }
    guard status.contains("NO_SECKEY") else { throw CofferError.damagedFile("gpg cannot read it.") }
    throw CofferError(.failed, "gpg has no secret key for it.", remedy: .importGnuPGKey)
  }
}
