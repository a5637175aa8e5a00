import CofferKit
import CofferKitTestSupport
import CofferSystem
import Testing

@testable import CofferAgent

struct MediaTests {
  @Test func theAgentServesTheTimelineThumbnailsAndPreviews() throws {
    let (running, studio) = (try RunningAgent(), try Studio())
    let (client, vault) = (try running.connect(), try running.device.unlock())
    try vault.put(Studio.photo(taken: "2021:04:11 15:47:53", offset: "-05:00"), at: "a")
    try vault.put(studio.picture("heic"), at: "b")
    let timeline = try client.perform(ListTimeline(in: .top, favoritesOnly: false, range: 0..<9))
    #expect(
      try timeline == vault.perform(ListTimeline(in: .top, favoritesOnly: false, range: 0..<9)))
    let thumbnails = try client.perform(GetThumbnails(of: timeline.tiles.map(\.id) + ["none"]))
    #expect(thumbnails.map { $0 != nil } == [true, true, false])
    var preview: [UInt8] = []
    for range in [0..<10, 10..<Int.max] {
      try client.perform(ReadPreview(of: "b", range: range)) { preview += $0 }
    }
    #expect(try client.perform(GetPreview(of: "b")).size == preview.count)
    #expect(try studio.quarters(of: preview) == "RGBW")
    #expect(try client.perform(MakeThumbnails(again: true)).done == 0)
  }
}
