import CofferModel
import CofferSystem

/// One fact about what protects this device, or fails to.
package struct Finding: Equatable, Sendable {
  package enum Topic: String, Sendable {
    case keystore, tpm, swap, disk, memory, tracing, fingerprint, session, fading
    case securityKey = "security-key"
  }

  package enum Level: String, Sendable {
    case ok
    /// It could not be found out, so it may be anything.
    case unknown
    /// Coffer works, with less protection than it could have.
    case warning
    /// Something does not work, or secrets can reach the disk in the clear.
    case problem
  }

  package let topic: Topic
  package let level: Level
  package let sentence: String
  /// What to do about it. Nil if nothing needs doing.
  package let advice: Message?

  package init(_ topic: Topic, _ level: Level, _ sentence: String, advice: Message? = nil) {
    self.topic = topic
    self.level = level
    self.sentence = sentence
    self.advice = advice
  }

  init(_ topic: Topic, _ level: Level, _ error: any Error) {
    let failure = error as? any DeviceFailure
    self.init(
      topic, level, failure?.cause ?? "\(error)",
      advice: failure?.advice ?? Message(.checkDeviceAgain))
  }
}

/// What protects this device and what does not. It changes nothing, and tries no PIN.
///
/// - Parameters:
///   - folders: The folders whose disks to report on.
///   - proc: Where procfs is mounted.
///   - sys: Where sysfs is mounted.
package func examineDevice(
  _ settings: DeviceSettings, disksUnder folders: [FilePath], files: any FileLayer,
  proc: FilePath = "/proc", sys: FilePath = "/sys"
) -> [Finding] {
  let keys = DeviceKeys(settings, files: files)
  let kernel = Kernel(proc: proc, sys: sys, files: files)
  return keys.findings() + [keys.lockoutFinding()] + kernel.swapFindings()
    + folders.map(kernel.diskFinding) + [kernel.memoryFinding(), kernel.tracingFinding()]
}
