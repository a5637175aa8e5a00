import CofferSystem
import CofferTestSupport

/// Makes small pictures and films with vips and ffmpeg, and looks at others.
///
/// Each shows the same card, whose quarters are red, green, blue and white: `RGBW` in reading order.
package struct Studio {
  /// Our own JPEG of the card, 64 by 32, with no metadata.
  private static let plainJPEG = Result { try Studio().picture("jpg[strip]") }

  private let folder: TemporaryFolder
  private let script: Script

  package init() throws {
    folder = try TemporaryFolder()
    script = Script(in: folder.path)
    let colours: [[UInt8]] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]]
    var pixels: [UInt8] = []
    for row in 0..<32 {
      for column in 0..<64 { pixels += colours[(row < 16 ? 0 : 2) + column / 32] }
    }
    try save(Array("P6 64 32 255\n".utf8) + pixels, as: "card.ppm")
  }

  /// A JPEG as a camera writes it.
  ///
  /// - Parameter pairing: The identifier of a Live Photo.
  package static func photo(
    orientation: Int = 1, taken: String? = nil, offset: String? = nil, pairing: String? = nil
  ) throws -> [UInt8] {
    func number(_ value: Int, _ size: Int) -> [UInt8] {
      (0..<size).reversed().map { UInt8(truncatingIfNeeded: value >> (8 * $0)) }
    }
    /// A TIFF directory at `start`, followed by the values that do not fit in it.
    func directory(at start: Int, _ tags: [(id: Int, type: Int, value: [UInt8]?)]) -> [UInt8] {
      let count = tags.count { $0.value != nil }
      var (table, values) = (number(count, 2), [UInt8]())
      for case (let id, let type, let value?) in tags {
        table += number(id, 2) + number(type, 2)
        table += number(type == 3 || type == 4 ? 1 : value.count, 4)
        table += value.count > 4 ? number(start + 6 + 12 * count + values.count, 4) : value
        if value.count > 4 { values += value }
      }
      return table + number(0, 4) + values
    }
    func text(_ text: String?) -> [UInt8]? { text.map { Array($0.utf8) + [0] } }
    let note = text(pairing).map {
      Array("Apple iOS\0\0\u{1}MM".utf8) + directory(at: 14, [(1, 4, number(9, 4)), (17, 2, $0)])
    }
    var exif = Array("Exif\0\0MM\0*".utf8) + number(8, 4)
    exif += directory(
      at: 8, [(0x112, 3, number(orientation << 16, 4)), (0x8769, 4, number(38, 4))])
    exif += directory(
      at: 38, [(0x9003, 2, text(taken)), (0x9011, 2, text(offset)), (0x927c, 7, note)])
    let segment: [UInt8] = [0xff, 0xd8, 0xff, 0xe1] + number(exif.count + 2, 2) + exif
    return try segment + plainJPEG.get().dropFirst(2)
  }

  /// - Parameters:
  ///   - type: A file name's ending, with any options that vips takes after it.
  ///   - operation: What vips is to do to the card, and the `arguments` of that.
  package func picture(_ type: String, by operation: String = "copy", _ arguments: String = "")
    throws -> [UInt8]
  {
    try script.bytes(
      "vips \(operation) card.ppm 'out.\(type)' \(arguments); cat out.\(type.prefix { $0 != "[" })")
  }

  /// Half a second of the card and a tone, unless ffmpeg's `options` say otherwise.
  ///
  /// - Parameter turn: The degrees that the container is to state.
  package func film(_ type: String, _ options: String = "", turn: Int? = nil) throws -> [UInt8] {
    try script(
      "ffmpeg -v error -y -r 10 -loop 1 -i card.ppm -f lavfi -i sine -t 0.5 -pix_fmt yuv420p "
        + "\(options) out.\(type)")
    guard let turn else { return try script.bytes("cat out.\(type)") }
    // FFmpeg 5 knows only the second way, and 7 only the first.
    let copy = "-i out.\(type) -c copy"
    return try script.bytes(
      "ffmpeg -v quiet -y -display_rotation \(turn) \(copy) turned.\(type) || "
        + "ffmpeg -v error -y \(copy) -metadata:s:v rotate=\(turn) turned.\(type); cat turned.\(type)"
    )
  }

  /// What `command` prints, with `bytes` in the file `in`.
  package func run(_ command: String, on bytes: [UInt8]?) throws -> [UInt8] {
    try save(bytes ?? [], as: "in")
    return try script.bytes(command)
  }

  /// A picture, or a film's first frame as a player shows it, shrunk to a square of RGB pixels.
  package func pixels(of bytes: [UInt8]?, side: Int) throws -> [UInt8] {
    try run(
      "ffmpeg -v error -i in -frames:v 1 -vf format=rgb24,scale=\(side):\(side):flags=area "
        + "-f rawvideo -pix_fmt rgb24 -", on: bytes)
  }

  /// The colour of each quarter, in reading order.
  package func quarters(of bytes: [UInt8]?) throws -> String {
    let pixels = try pixels(of: bytes, side: 2)
    let names = Array("KBGCRMYW")
    var quarters = ""
    for start in [0, 3, 6, 9] {
      var bits = 0
      for level in pixels.dropFirst(start).prefix(3) { bits = bits * 2 + (level > 150 ? 1 : 0) }
      quarters.append(names[bits])
    }
    return quarters
  }

  /// The codec and size of each stream, such as `h264,64,32 aac`. It fails if any is damaged.
  package func streams(of bytes: [UInt8]?) throws -> String {
    let list = try run(
      "ffmpeg -v error -xerror -i in -f null -; "
        + "ffprobe -v error -show_entries stream=codec_name,width,height -of csv=p=0 in | sort -r",
      on: bytes)
    return String(decoding: list, as: UTF8.self).split(separator: "\n").joined(separator: " ")
  }

  private func save(_ bytes: [UInt8], as name: String) throws {
    let child = try script.start("cat > \(name)")
    try child.input?.write(bytes[...])
    _ = try child.wait()
  }
}
