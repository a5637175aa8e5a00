import CofferSystem

let arguments = CurrentProcess.arguments
guard arguments.count == 2, let milliseconds = Int64(String(decoding: arguments[1], as: UTF8.self))
else {
  try? Descriptor.standardError.write("This program is run by Coffer. Use 'coffer get -c PATH'.\n")
  CurrentProcess.exit(2)
}

do {
  try CurrentProcess.harden()
  try CurrentProcess.detach()
  let requests = try ClearRequests(in: FilePath(bytes: arguments[0]))
  do {
    try holdClipboard(for: .milliseconds(milliseconds), requests: requests)
    requests.exit(0)
  } catch {
    try? Descriptor.standardOutput.write("\(error)\n")
    requests.exit(1)
  }
} catch {
  try? Descriptor.standardOutput.write("\(error)\n")
  CurrentProcess.exit(1)
}
