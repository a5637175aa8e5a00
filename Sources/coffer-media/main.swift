// Decodes pictures in a process that has no keys, so that a bad one can harm nothing else.
//
// `coffer-media qr` reads a picture from its standard input. It prints what the QR codes say, as a
// list of texts, or else a message, and then its status is 1.

import CofferSystem

guard CurrentProcess.arguments == [Array("qr".utf8)] else {
  try? Descriptor.standardError.write("This program is run by Coffer. Use 'coffer import FILE'.\n")
  CurrentProcess.exit(2)
}

do {
  try CurrentProcess.harden()
  CurrentProcess.end(afterSeconds: 60)
  let codes = try Picture(Descriptor.standardInput.readAll(limit: .max) ?? []).codes()
  try Descriptor.standardOutput.write(
    codes.map { String(decoding: $0, as: UTF8.self) }.encoded[...])
} catch {
  try? Descriptor.standardOutput.write("\(error)")
  CurrentProcess.exit(1)
}
