import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

struct ModelTests {
  /// The vault must agree with a dictionary through random work, folds and power cuts.
  @Test(arguments: 0..<3)
  func randomWorkAgreesWithAModel(seed: Int) throws {
    var dice = SeededGenerator(seed: seed)
    var device = TestDevice()
    var vault = try device.create()
    var live: [ItemPath: (isFile: Bool, bytes: [UInt8])] = [:]
    var trash: [String: (isFile: Bool, bytes: [UInt8])] = [:]
    var hasFolded = false
    func somePath() -> ItemPath { "f\(dice.number(below: 3))/i\(dice.number(below: 6))" }
    for step in 0..<150 {
      let (path, other) = (somePath(), somePath())
      let bytes = dice.bytes(dice.number(below: 6000))
      let (choice, old) = (dice.number(below: 12), live[path])
      let note: Comment = "step \(step), choice \(choice)"
      switch choice {
      case 0...2:
        let error = failure { try vault.add(path, [.field("password", bytes: bytes)]) }
        #expect(error?.kind == (old == nil ? nil : .conflict), note)
        live[path] = old ?? (false, bytes)
      case 3, 4:
        let error = failure { try vault.put(bytes, at: path, replacing: true) }
        #expect(error?.kind == (old?.isFile == false ? .conflict : nil), note)
        if error == nil { live[path] = (true, bytes) }
      case 5 where old?.isFile == false:
        try vault.edit(path, [.field("password", bytes: bytes)])
        live[path] = (false, bytes)
      case 6 where old != nil && live[other] == nil:
        try vault.move([path], to: other)
        live[other] = live.removeValue(forKey: path)
      case 7 where old != nil:
        trash[try vault.item(at: path).id] = live.removeValue(forKey: path)
        try vault.remove([path])
      case 8 where old != nil:
        let isAmbiguous = try vault.trash().contains { $0.path == path }
        let error = failure { try vault.remove([path], purging: true) }
        #expect(error?.kind == (isAmbiguous ? .conflict : nil), note)
        if isAmbiguous { try vault.remove([ItemPath(vault.item(at: path).id)], purging: true) }
        live[path] = nil
      case 9 where old == nil:
        guard let id = try vault.trash().first?.id else { break }
        try vault.restore(ItemPath(id), to: path)
        live[path] = trash.removeValue(forKey: id)
      case 10:
        try vault.compact()
      case 11:
        device = device.afterPowerCut(.seeded(step))
        vault = try device.unlock()
      default: break
      }
      hasFolded = try hasFolded || vault.catalog.read { !$0.shared.segments.isEmpty }
      guard choice == 11 || step == 149 else { continue }
      #expect(try Set(vault.search("").map(\.path)) == Set(live.keys), note)
      #expect(try Set(vault.trash().map(\.id)) == Set(trash.keys), note)
      for (path, item) in live {
        let stored = try item.isFile ? vault.bytes(of: path) : vault.value(in: path)
        #expect(sha256(stored) == sha256(item.bytes), note)
      }
    }
    #expect(try hasFolded && vault.verify().isSound)
  }
}
