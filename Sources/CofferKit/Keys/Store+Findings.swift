import CofferDevice

extension Store {
  /// What protects the store on this device, and what does not.
  package func findings() -> [Finding] {
    let folders = [environment.stateFolder, folder].filter { (try? files.exists($0)) == true }
    var findings = examineDevice(environment.device, disksUnder: folders, files: files)
    let ids = (try? soundHeaders().headers.map(\.id)) ?? []
    findings += secretKeys.sealed.findings(
      forStores: ids, hasPlainCopy: PlainSecretKeys(environment).hasCopies)
    for id in ids {
      findings.append(
        FingerprintEntry(store: id, settings: environment.device, files: files).finding())
    }
    findings += DayKeys(environment.device, files: files, clock: environment.clock).findings()
    return findings + [SessionWatcher(settings: environment.device) { _ in }.status.finding]
  }
}
