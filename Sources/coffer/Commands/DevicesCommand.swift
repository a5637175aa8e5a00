import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var devices: Command {
    let name = Argument.required("NAME", "What the other devices are to call it")
    let rename = Command(
      "rename", "Give this device another name", details: "At first it goes by its host name.",
      arguments: [name]
    ) { call in
      try call.openVault(withFolders: false).perform(RenameDevice(to: Name(call[name])))
      try call.report(
        "The other devices learn the name when this one syncs.",
        json: ["name": .string(call[name].text)])
    }
    return Command(
      "devices", "List the devices that sync the vault",
      details: """
        The times are those that this device has heard of, by each one's own clock. A device that has \
        nothing to send reports once a day.
        """,
      subcommands: [rename]
    ) { call in
      let all = try call.openVault(withFolders: false).perform(ListDevices())
      if call[.json] { return try call.output.jsonArray(all, \.json) }
      try call.output.table(
        all.map { device in
          let remarks = [
            device.isThis ? "this device" : nil,
            device.hasPresentKey ? nil : "has an earlier password",
          ]
          return [
            device.name, device.lastSeen.map { "synced \($0.instant.local)" } ?? "never synced",
            remarks.compactMap(\.self).joined(separator: ", "),
          ]
        })
    }
  }
}
