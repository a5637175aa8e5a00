import CofferAgent
import CofferCommandLine
import CofferDevice
import CofferSystem

private let output = Output(.standardOutput, until: Console.stop)
do {
  try CurrentProcess.harden()
  CurrentProcess.reuseBuffers()
  if CurrentProcess.arguments == [AgentProcess.argument] {
    try AgentProcess.run()
  } else {
    try program.run(CurrentProcess.arguments, output: output) { command in
      if command != Command.fadeName { try? DayKeys.live.advanceInPassing() }
    }
  }
} catch {
  if output.hasLostReader { CurrentProcess.exitByBrokenPipe() }
  Console.report(error)
  CurrentProcess.exit(ExitCode(error).rawValue)
}
