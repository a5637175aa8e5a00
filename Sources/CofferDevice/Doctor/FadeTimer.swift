import CofferModel
import CofferSystem

/// What runs `coffer fade` when nobody uses Coffer: systemd's timer for this user, or else cron.
package struct FadeTimer {
  static let unit = "coffer-fade.timer"

  private static let patience = Duration.seconds(10)

  private let settings: DeviceSettings
  private let files: any FileLayer

  package init(_ settings: DeviceSettings, files: any FileLayer) {
    (self.settings, self.files) = (settings, files)
  }

  /// Starts the timer, for now and for later logins.
  ///
  /// - Returns: What the person has to agree to, if nothing will destroy a faded item's key on time.
  package func start() -> Message? {
    if systemctl("start"), isEnabled || systemctl("enable") { return nil }
    if isInCrontab { return nil }
    return Message(
      "No timer could be started to destroy the keys of faded items. A faded item is hidden on time, but its key lasts until Coffer next runs.",
      remedy: isMasked ? .unmaskTimer : .scheduleFading)
  }

  /// Whether systemd has the unit where it looks for one.
  var isInstalled: Bool { first(Self.unit) != nil }

  /// A masked unit is empty, or a link to /dev/null.
  var isMasked: Bool { first(Self.unit)?.size == 0 }

  var isEnabled: Bool { first("timers.target.wants/\(Self.unit)") != nil }

  private var isInCrontab: Bool {
    (run("crontab", "-l") ?? []).split(separator: 10).contains { line in
      let words = String(decoding: line, as: UTF8.self).split(whereSeparator: \.isWhitespace)
        .prefix { !$0.hasPrefix("#") }.map { $0.filter { !"\"';".contains($0) } }
      return zip(words, words.dropFirst()).contains { $0.hasSuffix("coffer") && $1 == "fade" }
    }
  }

  private func first(_ name: String) -> FileStatus? {
    settings.unitFolders.lazy
      .compactMap { try? files.status(of: $0.appending(name), followingLinks: true) }.first
  }

  private func systemctl(_ verb: String) -> Bool {
    run("systemctl", "--user", verb, Self.unit) != nil
  }

  /// What a program prints. Nil if it is missing, fails or takes too long.
  private func run(_ command: String...) -> [UInt8]? {
    let deadline = Deadline(in: Self.patience)
    let result = try? Subprocess(
      command.map { Array($0.utf8) }, input: .null, output: .pipe, errors: .pipe, isBound: true
    ).finish(limit: 1 << 20, until: Cancellation { deadline.hasPassed })
    return result?.status.succeeded == true ? result?.output : nil
  }
}
