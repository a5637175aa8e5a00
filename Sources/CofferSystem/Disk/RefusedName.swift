import Glibc

/// Takes the error of making or looking for `path`. If the file system refused the name, the result
/// says what in it is at fault, which `errno` does not.
func explainingName(of path: FilePath, in error: any Error) -> any Error {
  guard let refusal = error as? SystemError,
    let part = refusedPart(of: path.name, code: refusal.code),
    // The same codes come of a folder that is missing or closed, and of a file in the way.
    access(path.parent.cString, W_OK | X_OK) == 0, access(path.cString, F_OK) != 0
  else { return error }
  return refusal.explained(
    "that disk does not allow \(part) in a name",
    advice: "Give it another name, or use another disk.")
}

/// What FAT, exFAT or a Windows share has most likely refused in a name.
private func refusedPart(of name: [UInt8], code: Int32) -> String? {
  // Linux's drivers say EINVAL or EOVERFLOW, exfat-fuse ENOENT or EILSEQ, and fusefat EPERM.
  guard [EINVAL, EOVERFLOW, ENOENT, EILSEQ, EPERM].contains(code) else { return nil }
  if let byte = name.first(where: { $0 < 0x20 || #""*:<>?\|"#.utf8.contains($0) }) {
    return "'\([byte].printable)'"
  }
  // For any other name, that code means what it says.
  if code == ENOENT { return nil }
  guard let text = String(validating: name, as: UTF8.self) else {
    return "bytes that are not UTF-8"
  }
  if name.last == UInt8(ascii: " ") { return "a final space" }
  // FAT can be mounted with a character set that lacks these.
  return text.unicodeScalars.first { !$0.isASCII }.map { "'\(Array($0.utf8).printable)'" }
}
