import CofferCommandLine
import CofferSystem

do {
  try CurrentProcess.harden()
  try program.run(CurrentProcess.arguments, output: Output(.standardOutput, until: Console.stop))
} catch {
  Console.report(error)
  CurrentProcess.exit(ExitCode(error).rawValue)
}
