import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

/// The real workers, on what real cameras wrote.
@Suite(.enabled(if: samplesAreExpected))
struct MediaSampleTests {
  let vault: Vault
  let studio: Studio

  init() throws { (vault, studio) = (try TestDevice().create(), try Studio()) }

  /// The mean difference between two pictures, out of 255.
  private func distance(_ one: [UInt8]?, _ other: [UInt8]?) throws -> Int {
    let pairs = try zip(studio.pixels(of: one, side: 8), studio.pixels(of: other, side: 8))
    return pairs.reduce(0) { $0 + abs(Int($1.0) - Int($1.1)) } / (8 * 8 * 3)
  }

  @Test func allEightOrientationsLookAlike() throws {
    let upright = try sample("media/orientation-1.jpg")
    for number in 1...8 {
      try vault.media(sample("media/orientation-\(number).jpg"))
      #expect(try distance(vault.thumbnail(), upright) < 8, "orientation \(number)")
    }
  }

  @Test func aHEICTurnsOnce() throws {
    let heic = try sample("media/iphone8-rotated.heic")
    try vault.media(heic)
    #expect(try studio.streams(of: vault.thumbnail()) == "mjpeg,360,480")
    let preview = try vault.previewBytes()
    #expect(try studio.streams(of: preview) == "mjpeg,3024,4032")
    #expect(try distance(vault.thumbnail(), preview) < 8)
  }

  /// What is expected is what exiftool reads.
  @Test(arguments: [
    ("camera-canon-40d.jpg", "Canon EOS 40D, 2008-05-30T15:56:01, nowhere"),
    (
      "camera-kodak-gps-south.jpg",
      "KODAK CX7530 ZOOM DIGITAL CAMERA, 2005-08-13T09:47:23, -371 36056"
    ),
    ("iphone11-gps.heic", "Apple iPhone 11 Pro Max, 2021-04-11T15:47:53-05:00, 39051 -94288"),
  ])
  func tagsOfRealCameras(name: String, expected: String) throws {
    let facts = try vault.media(sample("media/\(name)")).facts
    let place = facts.position.map { "\(Int($0.latitude * 1000)) \(Int($0.longitude * 1000))" }
    let time = try #require(facts.dating).time
    #expect("\(facts.camera), \(time), \(place ?? "nowhere")" == expected)
  }

  @Test func cmykIsRedOnBlack() throws {
    try vault.media(sample("media/cmyk.jpg"))
    let pixel = try studio.pixels(of: vault.thumbnail(), side: 1).map(Int.init)
    #expect(pixel[0] > pixel[1] + 10 && pixel[0] > pixel[2] + 10 && pixel[1] < 100)
  }
}
