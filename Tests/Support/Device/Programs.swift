import CofferSystem

/// A program that a test needs did not do its part.
package struct ProgramFailed: Error, CustomStringConvertible {
  package let description: String
}

/// A server that runs until it is stopped, dropped, or this process ends.
final class Daemon {
  private let process: Subprocess

  /// Starts it, and waits until `isReady`.
  init(
    _ arguments: [String], environment: [String: String] = [:], input: String = "",
    isReady: () throws -> Bool
  ) throws {
    // The shell ends the server when its input closes, so that a crashed test leaves none behind.
    let script = #"printf %s "$0" | "$@" & read _; kill $!; wait"#
    try runProgram([
      "sh", "-c", #"command -v "$0" || { echo "$0 is missing" >&2; exit 1; }"#, arguments[0],
    ])
    process = try start(["sh", "-c", script, input] + arguments, environment, output: .null)
    try waitUntil("\(arguments[0]) has started", isReady)
  }

  deinit { _ = try? process.wait() }
}

/// Runs a program that prints little, with `PATH` and `environment` alone, and returns its output.
@discardableResult
package func runProgram(
  _ arguments: [String], environment: [String: String] = [:], input: String = ""
) throws -> String {
  let process = try start(arguments, environment, output: .pipe)
  try process.input?.write(input)
  process.input = nil
  let texts = try [process.output, process.errors].map {
    String(decoding: try $0?.readAll(limit: 1 << 20) ?? [], as: UTF8.self)
  }
  let status = try process.wait()
  guard status.succeeded else {
    throw ProgramFailed(description: "\(arguments[0]) \(status): \(texts[1])")
  }
  return texts[0]
}

private func start(
  _ arguments: [String], _ environment: [String: String], output: Subprocess.Stream
)
  throws -> Subprocess
{
  var variables = environment.mapValues { Array($0.utf8) }
  variables["PATH"] = CurrentProcess.variable("PATH")
  return try Subprocess(
    arguments.map { Array($0.utf8) }, environment: variables, input: .pipe, output: output,
    errors: output)
}
