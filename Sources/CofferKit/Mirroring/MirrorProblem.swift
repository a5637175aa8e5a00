import CofferSystem

/// What has kept a mirror from coming into step, as the store remembers it.
struct MirrorProblem: Equatable, BinaryCoded {
  /// How many of one round are remembered.
  static let limit = 5

  /// Each front has its own words for what to do about some.
  private enum Cause: UInt8 {
    case other, password, waiting, withdrawn

    init(_ remedies: [Remedy]) {
      self =
        switch remedies {
        case [.followMirrorPassword]: .password
        case [.stopWaitingAtMirror]: .waiting
        case [.putBackInMirror]: .withdrawn
        default: .other
        }
    }
  }

  private let text: String
  private let cause: Cause

  init(_ error: CofferError) {
    cause = Cause(error.message.remedies)
    text = cause == .other ? error.description : error.message.worded { _ in "" }
  }

  var error: CofferError {
    switch cause {
    case .other: CofferError(.failed, text)
    case .password: CofferError(.wrongPassword, text, remedy: .followMirrorPassword)
    case .waiting: CofferError(.failed, text, remedy: .stopWaitingAtMirror)
    case .withdrawn: CofferError(.failed, text, remedy: .putBackInMirror)
    }
  }

  init(from reader: inout ByteReader) throws {
    (text, cause) = (try reader.text(), try reader.choice())
  }

  func write(to writer: inout ByteWriter) {
    writer.value(text)
    writer.byte(cause.rawValue)
  }
}
