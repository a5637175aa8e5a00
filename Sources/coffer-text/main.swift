// Reads the text of pictures and PDFs in a sandbox. `MediaWorker` is its client.

import CofferMedia
import CofferSystem
import CofferWorker

var recognizer: Recognizer?
let loadLanguages: () throws -> Void = { recognizer = try Recognizer() }

Job.serve(prepare: loadLanguages) { job in
  guard job.request.task == .readText, job.request.size <= TextJob.sizeLimit, let recognizer else {
    throw Refusal()
  }
  let file = UnsafeMutableRawBufferPointer.allocate(byteCount: job.request.size, alignment: 16)
  defer { file.deallocate() }
  try job.read(into: file, at: 0)
  var list = WordList(for: job)
  switch try TextJob(decoding: job.request.arguments) {
  case .jpeg(let turn): try list.add(recognizer.text(in: Image(jpeg: file, turn: turn)))
  case .pdf: try Document(file).read(into: &list, with: recognizer)
  }
  return []
}
