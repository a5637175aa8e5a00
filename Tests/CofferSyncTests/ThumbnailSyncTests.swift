import CofferKitTestSupport
import CofferMedia
import CofferSystem
import Testing

@testable import CofferKit

struct ThumbnailSyncTests {
  @Test func aThumbnailTravelsWithItsFileAndOutlastsANewKey() throws {
    var pair = try Pair()
    try pair.a.put(Studio.photo(taken: "2021:04:11 15:47:53"), at: "photo")
    let item = try pair.a.item(at: "photo")
    let thumbnails = try pair.a.perform(GetThumbnails(of: [item.id]))
    try pair.meet()
    pair.b = try pair.b.rotateKey(newPassword: Password("second"))
    #expect(try thumbnails != [nil] && pair.b.perform(GetThumbnails(of: [item.id])) == thumbnails)
    #expect(try pair.b.item(at: "photo").media == item.media)
  }

  @Test(arguments: [false, true])
  func catchingUpReachesTheOtherDevice(onBoth: Bool) throws {
    let pair = try Pair()
    var bare = pair.devices[0]
    bare.adjust = { $0.mediaWorker = MediaWorker.Settings(folder: "/nowhere") }
    try bare.unlock().put(Studio.photo(), at: "photo")
    try pair.meet()
    for vault in onBoth ? [pair.a, pair.b] : [pair.b] {
      #expect(try vault.perform(MakeThumbnails(again: false)).done == 1)
    }
    #expect(try pair.meet().conflicts == [])
    let id = try pair.a.item(at: "photo").id
    #expect(try pair.a.perform(GetThumbnails(of: [id])) != [nil])
    #expect(try pair.a.blocks(of: "photo") == pair.b.blocks(of: "photo"))
  }
}
