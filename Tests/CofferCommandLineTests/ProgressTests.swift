import CofferSystem
import Synchronization
import Testing

@testable import CofferCommandLine

/// A clock that is set by hand, and a record of what was drawn.
private final class Stage: TimeSource {
  let time = Mutex(Duration.zero)
  let drawn = Mutex("")

  var now: Instant { Instant(seconds: 0) }
  var uptime: Duration { time.withLock { $0 } }

  var screen: ProgressBar.Screen {
    .init(width: { 80 }, write: { text in self.drawn.withLock { $0 += text } })
  }

  func drawing(at milliseconds: Int, _ action: () -> Void) -> String {
    time.withLock { $0 = .milliseconds(milliseconds) }
    drawn.withLock { $0 = "" }
    action()
    return drawn.withLock { $0 }
  }
}

struct ProgressTests {
  @Test func waitsThrottlesAndErases() {
    let stage = Stage()
    let bar = ProgressBar("Put", total: nil, clock: stage, screen: stage.screen)
    #expect(stage.drawing(at: 299) { bar.advance(by: 100) } == "")
    #expect(stage.drawing(at: 299, bar.clear) == "")
    #expect(stage.drawing(at: 500) { bar.advance(by: 100) } == "\rPut  200 B  400 B/s\u{1b}[K")
    #expect(stage.drawing(at: 550) { bar.advance(by: 100) } == "")
    #expect(stage.drawing(at: 550, bar.clear) == "\r\u{1b}[K")
    #expect(stage.drawing(at: 1000) { bar.update(label: "Go") } == "\rGo  300 B  300 B/s\u{1b}[K")
    #expect(stage.drawing(at: 1000, bar.finish) == "\r\u{1b}[K")
    #expect(stage.drawing(at: 2000) { bar.advance(by: .max) } == "")
  }

  @Test(arguments: [
    (79, "Storing  [####            ]   25%  256 MiB  4.0 MiB/s  3 min 12 s left"),
    (50, "Storing   25%  256 MiB  4.0 MiB/s  3 min 12 s left"),
    (30, "Storing   25%  3 min 12 s left"),
    (15, "Storing   25%"),
    (4, "Sto…"),
  ])
  func leavesOutWhatDoesNotFit(width: Int, text: String) {
    let line = ProgressLine(label: "Storing", total: 1 << 30, done: 1 << 28)
    #expect(line.text(after: .seconds(64), width: width) == text)
  }

  @Test(arguments: [nil, -1, 0, 1, Int.max], [0, 1, Int.max])
  func alwaysFits(total: Int?, done: Int) {
    let line = ProgressLine(
      label: "\n" + String(repeating: "日本", count: 30), total: total, done: done)
    for width in 0...90 {
      let text = line.text(after: .zero, width: width)
      #expect(text.columns <= width && !text.contains("\n"))
    }
  }
}
