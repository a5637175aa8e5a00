import CFFmpeg
import CofferMedia
import CofferWorker

/// One of FFmpeg's writers of containers, and its options.
struct Muxer {
  let name: String
  let options: String

  /// Throws if the film's own kind of container is wanted, and is not one that is written here.
  init(_ wrapping: Wrapping, for container: Container, startingWith head: [UInt8]) throws {
    let reader = String(cString: container.context.pointee.iformat.pointee.name)
    name =
      switch (wrapping, container.format) {
      case (.quickTime, _), (.same, .quickTime): "mov"
      case (.matroska, _), (.same, .matroska): "matroska"
      case (.same, .mp4): head.dropFirst(8).starts(with: "3g".utf8) ? "3gp" : "mp4"
      case (.same, .webm): "webm"
      // MPEG-2's pack header has these two bits.
      case (.same, .programStream): head.count > 4 && head[4] >> 6 == 1 ? "vob" : "mpeg"
      case (.same, _) where ["avi", "mpegts", "asf", "flv", "ogg"].contains(reader): reader
      default: throw Refusal()
      }
    // Phones name their tags like domains, and those are written only as keys.
    let hasKeys =
      av_dict_get(container.context.pointee.metadata, "com.", nil, AV_DICT_IGNORE_SUFFIX) != nil
    // A camcorder puts four bytes before each packet.
    let isAVCHD = head.count > 196 && head[4] == 0x47 && head[196] == 0x47
    options =
      switch name {
      case "mov" where hasKeys, "mp4" where hasKeys: "movflags=+use_metadata_tags"
      case "mpegts" where isAVCHD: "mpegts_m2ts_mode=1"
      default: ""
      }
  }
}
