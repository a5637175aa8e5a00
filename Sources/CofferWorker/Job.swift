internal import CSandbox
import CofferMedia
import CofferSystem
import Glibc

/// A file is damaged, or over a limit.
package struct Refusal: Error {
  package init() {}
}

/// One file to work on, as a worker sees it. Its bytes come over the socket, and results go back.
package struct Job {
  package let request: MediaJob
  private let socket: Socket

  /// All that a worker does: it shuts itself in, then takes jobs until its parent has gone.
  ///
  /// - Parameters:
  ///   - prepare: Loads whatever has to come from files.
  ///   - perform: Returns the job's answer.
  package static func serve(prepare: () throws -> Void = {}, perform: (Job) throws -> [UInt8])
    -> Never
  {
    var input = stat()
    guard fstat(0, &input) == 0, input.st_mode & S_IFMT == S_IFSOCK else {
      try? Descriptor.standardError.write("This program is run by Coffer. \n")
      CurrentProcess.exit(2)
    }
    do {
      coffer_close_inherited()
      let socket = try Socket(adopting: .standardInput)
      try prepare()
      try Sandbox.enter()
      try socket.send([WorkerMessage.ready.rawValue])
      while let message = try socket.receive(limit: WorkerMessage.sizeLimit) {
        let job = Job(request: try MediaJob(decoding: message[...]), socket: socket)
        // The parent ends a worker that stalls. This is for one that has lost its parent.
        alarm(UInt32(clamping: job.request.seconds))
        do {
          try socket.send([WorkerMessage.done.rawValue], perform(job)[...])
        } catch is Refusal {
          try socket.send([WorkerMessage.refused.rawValue])
        }
        alarm(0)
      }
      _exit(0)
    } catch {
      try? Descriptor.standardError.write("\(error)\n")
      _exit(1)
    }
  }

  /// Fills `buffer` from the file, which must be long enough.
  package func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws {
    try socket.send(
      [WorkerMessage.wants.rawValue], (offset..<offset + buffer.count).encoded[...])
    var rest = buffer[...]
    while !rest.isEmpty {
      guard let part = try socket.receive(limit: rest.count) else { throw Socket.Fault.closed }
      part.withUnsafeBytes { UnsafeMutableRawBufferPointer(rebasing: rest).copyMemory(from: $0) }
      rest = rest.dropFirst(part.count)
    }
  }

  /// Hands over a part of the thumbnail or the converted file.
  package func write(_ bytes: [UInt8], at offset: Int) throws {
    let step = WorkerMessage.sizeLimit / 4
    for start in stride(from: 0, to: bytes.count, by: step) {
      try send(bytes[start...].prefix(step), at: offset + start)
    }
  }

  /// Hands over nothing, which shows that long work goes on.
  package func showProgress(at offset: Int) throws { try send([], at: offset) }

  private func send(_ bytes: ArraySlice<UInt8>, at offset: Int) throws {
    let head = ByteWriter.encode {
      $0.byte(WorkerMessage.output.rawValue)
      $0.number(offset)
    }
    try socket.send(head[...], bytes)
  }
}
