import CofferCommandLine
import CofferSystem

do {
  try CurrentProcess.harden()
  try program.run(CurrentProcess.arguments)
} catch {
  log("\(error)")
  CurrentProcess.exit(error is UsageError ? 2 : 1)
}
