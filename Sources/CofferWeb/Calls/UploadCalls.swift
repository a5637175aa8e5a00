import CofferAgent
import CofferHTTP
import CofferKit
import CofferServing
import CofferSystem

extension Call {
  /// What goes with uploads. The page names a lease for all that it has under way, since that is many
  /// requests, and hiding the tab may come between any two.
  static let uploadCalls: Calls = [
    "beginLease": done { _ = try $0.vault.proceed(HoldLease(named: $0.text("lease"))) },
    "endLease": done { try $0.vault.perform(EndLease(named: $0.text("lease"))) },
    "examine": done { try $0.underPagesLease.vault.perform(ExamineFiles($0.ids)) },
  ]

  /// The same call, with the folders that were open when the tab was hidden, if it names a lease.
  var underPagesLease: Call {
    var call = self
    call.lease = form["lease"]?.text
    return call
  }

  /// The body is a form of `list` bytes with the `path`, `date` and `size` of each file, and then the files.
  func storeFiles(_ body: Body) throws -> JSON {
    let size = try number("list")
    guard size <= Self.listLimit else { throw Self.misuse("list") }
    var bytes = [UInt8](repeating: 0, count: size)
    guard try body.read(into: &bytes, bytes.indices) == size else { throw Self.misuse("list") }
    let request = PutStreams(
      try Self.files(in: Form(decoding: bytes)), in: ItemPath(parsing: form["folder"] ?? []),
      keeping: try keeping)
    return .array(
      try vault.perform(request, from: body.read).map {
        ["id": .string($0.id), "fate": .string($0.fate.rawValue), "isMedia": .bool($0.isMedia)]
      })
  }

  /// Room for the longest paths, with every byte escaped.
  private static let listLimit = 4 << 20

  private static func files(in list: Form) throws -> [PutStreams.File] {
    let paths = list.all("path")
    func numbers(_ name: String) throws -> [Int] {
      let numbers = list.all(name).compactMap { Int($0.text) }
      guard numbers.count == paths.count, numbers.allSatisfy((0..<1 << 53).contains) else {
        throw misuse(name)
      }
      return numbers
    }
    return try zip(paths, zip(numbers("date"), numbers("size"))).map { path, facts in
      PutStreams.File(
        path.split(separator: UInt8(ascii: "/")).map { Name(Array($0)) },
        date: Timestamp(Instant(seconds: Int64(facts.0))), size: facts.1)
    }
  }
}
