import CofferSystem

/// What the worker is asked to do with one file. It then asks for the bytes that it needs.
package struct MediaJob: BinaryCoded {
  package enum Task: UInt8 {
    /// Read its facts, and make a thumbnail if it can be decoded. The answer is empty for a file that
    /// is not of the worker's kind.
    case examine
    /// Make a JPEG of a picture.
    case convert
    /// Give a film's ``Playback``.
    case describePlayback
    /// Make a ``FilmSegment``.
    case makeSegment
    /// Read the QR codes in a picture.
    case scan
    /// Copy it without its position.
    case removeLocation
    /// Read what a sidecar says of its picture.
    case readSidecar
    /// Read the text in a picture or a PDF.
    case readText
  }

  /// The longer side of a thumbnail, unless the picture is smaller.
  package static let thumbnailSide = 480
  /// The most pixels in a picture, or in one frame of a film.
  package static let pixelLimit = 1 << 28

  package let task: Task
  /// What the task needs besides, in its own encoding.
  package let arguments: ArraySlice<UInt8>
  package let size: Int
  /// How long the worker is given.
  package let seconds: Int
}

extension MediaJob {
  package init(from reader: inout ByteReader) throws {
    self.init(
      task: try reader.choice(), arguments: try reader.blob(), size: try reader.number(),
      seconds: try reader.number())
  }

  package func write(to writer: inout ByteWriter) {
    writer.byte(task.rawValue)
    writer.blob(arguments)
    writer.number(size)
    writer.number(seconds)
  }
}

/// The first byte of each message from the worker.
package enum WorkerMessage: UInt8 {
  /// It has shut itself in, and waits for jobs.
  case ready
  /// Asks for a range of the file, which comes in as many messages as the client likes.
  case wants
  /// An offset, and bytes of the thumbnail or the converted file that belong there.
  case output
  /// Ends a job, with its answer.
  case done
  /// Ends a job: the file is damaged, or over a limit.
  case refused

  /// The most bytes in a message, either way.
  package static let sizeLimit = 4 << 20
}
