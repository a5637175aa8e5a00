import CofferCleaning
import CofferMedia
import CofferSystem
import CofferWorker

extension Job {
  private static let sizeLimit = 512 << 20

  /// Hands over the picture without its position. No decoder is involved.
  func removeLocation() throws {
    var arguments = ByteReader(request.arguments)
    let taken: CaptureTime? = try arguments.value()
    guard request.size <= Self.sizeLimit else { throw Refusal() }
    var file = [UInt8](repeating: 0, count: request.size)
    try file.withUnsafeMutableBytes { try read(into: $0, at: 0) }
    guard let copy = try? CleanPicture.copy(of: file[...], taken: taken?.description) else {
      throw Refusal()
    }
    try write(copy, at: 0)
  }
}
