import CofferAgent
import CofferCommandLine
import CofferKit
import CofferSystem

/// What a shell completes from the vault. Only an agent that is there already is asked, and to answer
/// is no use of the vault.
enum Names: String {
  case item, folder, itemOrFolder, tag

  var values: Values { .supplied(rawValue) }

  @Sendable static func supply(_ kind: String, typed: [UInt8], _ call: Call) throws -> [String] {
    guard let kind = Names(rawValue: kind),
      let agent = try AgentClient(servingAt: AgentAddress(of: call.store), monitor: Monitor())
    else { return [] }
    func paths(_ goal: CompletePath.Goal) throws -> [String] {
      try agent.perform(
        CompletePath(ItemPath(parsing: typed.isEmpty ? [.slash] : typed), goal: goal))
    }
    switch kind {
    case .item: return try paths(.item)
    case .folder: return try paths(.folder)
    case .itemOrFolder: return try paths(.either)
    case .tag:
      return try agent.perform(ListTags()).map(\.name)
        .filter { $0.utf8.starts(with: typed) && $0.utf8.printable == $0 }
    }
  }
}
