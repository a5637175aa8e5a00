import CofferAgent
import CofferCommandLine
import CofferSystem

private let output = Output(.standardOutput, until: Console.stop)
do {
  try CurrentProcess.harden()
  if CurrentProcess.arguments == [AgentProcess.argument] {
    try AgentProcess.run()
  } else {
    try program.run(CurrentProcess.arguments, output: output)
  }
} catch {
  if output.hasLostReader { CurrentProcess.exitByBrokenPipe() }
  Console.report(error)
  CurrentProcess.exit(ExitCode(error).rawValue)
}
