import CofferKit
import CofferSystem
import CofferTestSupport

/// The files of a small Google Takeout, by their paths.
package struct SampleTakeout {
  package private(set) var files: [(path: String, bytes: [UInt8])] = []

  package init() {}

  /// - Parameter more: Further members, each followed by a comma.
  package static func sidecar(_ title: String, taken: Int, _ more: String = "") -> [UInt8] {
    Array(#"{\#(more) "title": "\#(title)", "photoTakenTime": {"timestamp": "\#(taken)"}}"#.utf8)
  }

  package mutating func add(_ path: String, _ bytes: [UInt8]) {
    files.append(("Takeout/Google Photos/\(path)", bytes))
  }

  package mutating func add(_ path: String, _ text: String) { add(path, Array(text.utf8)) }

  /// Adds a picture and its sidecar.
  package mutating func add(_ path: String, _ bytes: [UInt8], taken: Int, _ more: String = "") {
    add(path, bytes)
    let title = String(path.split(separator: "/").last ?? "")
    add("\(path).supplemental-metadata.json", Self.sidecar(title, taken: taken, more))
  }

  /// Writes them to `folder/Takeout`, and returns that.
  package func unpack(in folder: FilePath, on disk: SimulatedFiles) throws -> FilePath {
    for (path, bytes) in files { try disk.put(bytes, at: folder.appending(path)) }
    return folder.appending("Takeout")
  }
}

extension Vault {
  /// For each picture, all that a sidecar may have given it.
  package func described() throws -> [String: String] {
    var lines: [String: String] = [:]
    for item in try items(recursively: true) {
      guard let media = item.media else { continue }
      let parts: [String?] = [
        media.taken?.description, media.position?.description,
        try? text(of: "notes", in: item.path),
        item.isFavorite ? "favourite" : nil,
      ]
      let path = item.path.names.suffix(2).map(\.text).joined(separator: "/")
      lines[path] = (parts.compactMap(\.self) + item.tags + media.albums).joined(separator: " | ")
    }
    return lines
  }
}
