import CofferCommandLine
import CofferDevice
import CofferKit
import CofferSystem

extension Command {
  static let fadeName = "fade"

  static var fade: Command {
    Command(
      fadeName, "Destroy the keys of the days gone by, and so of faded items",
      details: """
        It needs no password and no store. Other commands do the same in passing, and \
        systemd's coffer-fade.timer has it done every hour. If the clock has \
        jumped by over seven days and is not synchronised, only this command goes on, after asking.
        """
    ) { call in
      var refusal: (any Error)?
      let advance = try DayKeys.live.advance { days in
        do {
          try Console.confirm(
            "The clock says \(SystemClock().now.local), \(days) days after Coffer last ran. "
              + "Destroy for good every item that was to fade, or to leave the trash, by then?",
            call)
        } catch {
          refusal = error
        }
        return refusal == nil
      }
      if let refusal { throw refusal }
      try call.report(
        advance == .moved
          ? "The keys of the days gone by are destroyed." : "No key of a day gone by is left.",
        json: ["moved": .bool(advance == .moved)])
    }
  }
}

extension DayKeys {
  static var live: DayKeys {
    get throws { DayKeys(try .fromEnvironment(), files: DiskFiles(), clock: SystemClock()) }
  }
}
