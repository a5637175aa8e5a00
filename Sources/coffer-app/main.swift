import CofferSystem
import CofferWeb

do {
  try CurrentProcess.harden()
  try AppProcess.run()
} catch {
  try? Descriptor.standardError.write("coffer: \(error)\n")
  CurrentProcess.exit(1)
}
