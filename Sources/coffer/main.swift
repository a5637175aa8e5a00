import CofferAgent
import CofferCommandLine
import CofferDevice
import CofferKit
import CofferSystem

private let output = Output(.standardOutput, until: LockWatch.stop)
do {
  _ = Console.stop
  try CurrentProcess.harden()
  CurrentProcess.reuseBuffers()
  if CurrentProcess.arguments == [AgentProcess.argument] {
    try AgentProcess.run()
  } else if CurrentProcess.arguments == [CourierProcess.argument] {
    try CourierProcess.run()
  } else if CurrentProcess.arguments == [SettlerProcess.argument] {
    try SettlerProcess.run()
  } else if CurrentProcess.arguments == [RelayProcess.argument] {
    try RelayProcess.run()
  } else if CurrentProcess.arguments == [UnlockProcess.argument] {
    try UnlockProcess.run()
  } else {
    try programNeeded(for: CurrentProcess.arguments).run(CurrentProcess.arguments, output: output) {
      command in
      if command != Command.fadeName { try? DayKeys.live.advanceInPassing() }
    }
  }
} catch {
  if output.hasLostReader { CurrentProcess.exitByBrokenPipe() }
  let error: any Error = LockWatch.isCause(of: error) ? CofferError.lockedMeanwhile : error
  Console.report(error)
  CurrentProcess.exit(ExitCode(error).rawValue)
}
