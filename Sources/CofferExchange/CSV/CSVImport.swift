import CofferCodecs
import CofferModel
import CofferSystem

extension ImportFormat {
  /// The tables of browsers, of password managers and of people.
  static let csv = ImportFormat("csv") { file in
    let layout = CSVLayout(Array(file.start))
    return (try? layout.table(mapping: [])) != nil || layout.advice != nil
  } read: { file, importer in
    try CSVLayout(file.text()).table(mapping: importer.options.columns).read(into: importer)
  }

  /// A ZIP archive with a table for each type of record.
  static let dashlane = ImportFormat("dashlane") { file in
    file.entries.contains { $0.name.lowercased() == "credentials.csv" }
  } read: { file, importer in
    guard file.isZip else { return try csv.read(file, importer) }
    for entry in try file.zip().entries {
      let isNamedAsTable = entry.name.lowercased().hasSuffix(".csv")
      // To tell whether it is a table, it has to be in memory.
      guard isNamedAsTable || entry.size <= 1 << 20 else {
        try importer.takeAsFile(entry, from: file)
        continue
      }
      let part = try importer.unpack(entry, from: file)
      if isNamedAsTable && part.start.isEmpty && entry.size < 8 {
        continue
      }
      if csv.recognizes(part), let table = try? CSVLayout(part.text()).table(mapping: []) {
        try table.read(into: importer, called: entry.name + ", ")
      } else {
        try importer.takeAsFile(entry, from: file)
      }
    }
  }
}
