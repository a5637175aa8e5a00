import CofferModel
import CofferSystem

extension Kernel {
  func swapFindings() -> [Finding] {
    let check = Message(.checkSwap)
    guard let rows = table("swaps"), rows.first?.first == "Filename" else {
      return [Finding(.swap, .unknown, "Whether there is swap is unknown.", advice: check)]
    }
    let areas = rows.dropFirst().compactMap(\.first)
    if areas.isEmpty {
      return [Finding(.swap, .ok, "There is no swap, so memory stays off the disk.")]
    }
    return areas.map { area in
      let swap = "swap at \(area.utf8.printable)"
      return switch storage(of: area) {
      case .memory: Finding(.swap, .ok, "The \(swap) stays in memory.")
      case .encrypted: Finding(.swap, .ok, "The \(swap) is encrypted.")
      case .unknown:
        Finding(.swap, .unknown, "Whether the \(swap) is encrypted is unknown.", advice: check)
      case .plain:
        Finding(
          .swap, .problem,
          "The \(swap) is not encrypted. What an open vault shows can end up there, and its keys too if the device hibernates.",
          advice: Message(.encryptSwap))
      }
    }
  }

  func diskFinding(under folder: FilePath) -> Finding {
    switch resolved(folder).map({ storage(of: String(decoding: $0.bytes, as: UTF8.self)) }) {
    case .encrypted: Finding(.disk, .ok, "The disk under \(folder) is encrypted.")
    case .memory:
      Finding(
        .disk, .warning, "\(folder) is in memory, and will be lost when the device stops.",
        advice: "Keep it on a disk.")
    case .plain:
      Finding(
        .disk, .warning,
        "The disk under \(folder) is not encrypted with dm-crypt, so whoever takes the device can read its files. Vaults stay sealed under their passwords.",
        advice: "Encrypt the disk with LUKS, unless the drive or the file system encrypts itself.")
    case .unknown, nil:
      Finding(
        .disk, .unknown, "Whether the disk under \(folder) is encrypted is unknown.",
        advice: Message(.checkDisk))
    }
  }

  func memoryFinding() -> Finding {
    let row = table("self/limits")?.first { $0.starts(with: ["Max", "locked", "memory"]) }
    guard let limit = row?.dropFirst(3).first,
      let bytes = limit == "unlimited" ? UInt64.max : UInt64(limit)
    else {
      return Finding(
        .memory, .unknown, "How much memory Coffer may lock is unknown.",
        advice: Message(.checkMemoryLimit))
    }
    return bytes >= 1 << 20
      ? Finding(.memory, .ok, "Coffer may lock enough memory to keep its keys out of swap.")
      : Finding(
        .memory, .warning,
        "Coffer may lock only \(bytes >> 10) KiB of memory, so some keys could be swapped out.",
        advice: "Raise memlock to 8192 in /etc/security/limits.conf, then log in again.")
  }

  func tracingFinding() -> Finding {
    switch text(proc.appending("sys/kernel/yama/ptrace_scope")) {
    case "1", "2", "3": Finding(.tracing, .ok, "Your programs cannot freely trace one another.")
    case "0":
      Finding(
        .tracing, .warning,
        "Your programs can trace one another. Coffer forbids that for itself, but not for the terminal or browser that shows your secrets.",
        advice: "Set kernel.yama.ptrace_scope = 1 in a file in /etc/sysctl.d.")
    default:
      Finding(
        .tracing, .unknown, "Whether your programs can trace one another is unknown.",
        advice: "Use a kernel with Yama, and set kernel.yama.ptrace_scope = 1.")
    }
  }

  /// The real path of the folder or, if that is yet to be made, of the nearest one above it.
  private func resolved(_ folder: FilePath) -> FilePath? {
    do {
      return try files.resolve(folder)
    } catch let error as SystemError where error.isMissing && folder.parent != folder {
      return resolved(folder.parent)
    } catch {
      return nil
    }
  }
}
