import CofferBrowser
import CofferKit
import CofferSystem

do {
  try CurrentProcess.harden()
  try HostProcess.run()
} catch {
  try? Descriptor.standardError.write("coffer-browser: \(CofferError(error))\n")
  CurrentProcess.exit(1)
}
