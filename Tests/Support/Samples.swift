import CofferSystem

/// The folder of real files and published vectors that `COFFER_SAMPLES` names.
package let samplesFolder = CurrentProcess.variable("COFFER_SAMPLES").map(FilePath.init(bytes:))

/// The condition of a test that needs samples: `.enabled(if: samplesAreExpected)`. Under CI it is
/// always true, so that missing samples fail the test and do not skip it.
package let samplesAreExpected = samplesFolder != nil || CurrentProcess.variable("CI") != nil

/// The path of a file or folder among the samples, such as `media/fox.avif`.
package func samplePath(_ name: String) throws -> FilePath {
  guard let path = samplesFolder?.appending(name), try DiskFiles().exists(path) else {
    throw MissingSample(name: name)
  }
  return path
}

/// The bytes of a sample.
package func sample(_ name: String) throws -> [UInt8] { try DiskFiles().readAll(samplePath(name)) }

private struct MissingSample: Error, CustomStringConvertible {
  let name: String

  var description: String { "There is no sample '\(name)'. Set COFFER_SAMPLES to their folder." }
}
