import CofferMedia
import CofferWorker

/// Hands over each word of a file once, with a space after it. A search needs no more than that.
struct WordList {
  private let job: Job
  private var seen: Set<Substring> = []
  private var size = 0

  init(for job: Job) { self.job = job }

  mutating func add(_ text: String) throws {
    var new: [UInt8] = []
    for word in text.split(whereSeparator: \.isWhitespace)
    where size + new.count + word.utf8.count < TextJob.textLimit && seen.insert(word).inserted {
      new += Array(word.utf8) + " ".utf8
    }
    try new.isEmpty ? job.showProgress(at: size) : job.write(new, at: size)
    size += new.count
  }
}
