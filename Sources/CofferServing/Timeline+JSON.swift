import CofferExchange
import CofferKit
import CofferSystem

extension Timeline {
  package var json: JSON {
    let days = days.map { day -> JSON in ["day": .int(day.number), "count": .int(day.count)] }
    return ["tiles": .array(tiles.map(\.json)), "days": .array(days)]
  }
}

extension Timeline.Tile {
  fileprivate var json: JSON {
    let own: JSON.Members = [
      ("id", .string(id)), ("title", .string(title)), ("favorite", .bool(isFavorite)),
    ]
    return .object(own + media.members)
  }
}
