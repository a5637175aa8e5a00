import CofferSystem

/// The `errno` with which `body` fails: nil if it succeeds, and -1 for an error of another kind.
package func errorCode<Result>(of body: () throws -> Result) -> Int32? {
  do {
    _ = try body()
    return nil
  } catch {
    return (error as? SystemError)?.code ?? -1
  }
}
