import CofferSystem

/// Runs real programs through `sh`, at home in one folder and with nothing else from the user's
/// environment but `PATH`.
package struct Script: Sendable {
  package struct Failed: Error {
    package let script: String
    package let messages: String
  }

  package var environment: [String: [UInt8]]

  package init(in folder: FilePath) {
    environment = ["HOME": folder.bytes, "PATH": CurrentProcess.variable("PATH") ?? []]
  }

  package func start(_ script: String, errors: Subprocess.Stream = .null) throws -> Subprocess {
    try Subprocess(
      ["sh", "-ec", "cd; " + script].map { Array($0.utf8) }, environment: environment,
      input: .pipe, output: .pipe, errors: errors)
  }

  /// What the script prints. Throws if it fails.
  package func bytes(_ script: String) throws -> [UInt8] {
    let child = try start(script, errors: .pipe)
    child.input = nil
    let output = try child.output?.readAll(limit: 64 << 20) ?? []
    if try child.wait().succeeded { return output }
    let messages = try child.errors?.readAll(limit: 1 << 20) ?? []
    throw Failed(script: script, messages: String(decoding: messages, as: UTF8.self))
  }

  /// What the script prints, without its final line end.
  @discardableResult
  package func callAsFunction(_ script: String) throws -> String {
    String(decoding: try bytes(script).withoutFinalLineEnd, as: UTF8.self)
  }
}
