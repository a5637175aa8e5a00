#include "CExiv2.h"

#include <cstdlib>
#include <cstring>
#include <exiv2/exiv2.hpp>
#include <memory>
#include <optional>

struct CofferMetadata {
  std::unique_ptr<Exiv2::Image> image;
  Exiv2::ExifData exif;
  Exiv2::IptcData iptc;
  Exiv2::XmpData xmp;
};

namespace {

using Text = std::optional<std::string>;

/// What `body` returns, or an empty value if it throws.
template <typename Body> auto attempt(Body body) -> decltype(body()) {
  try {
    return body();
  } catch (...) {
    return decltype(body())();
  }
}

void *duplicate(const void *bytes, size_t count, size_t *size) {
  void *copy = count == 0 ? nullptr : malloc(count);
  *size = count;
  return copy ? memcpy(copy, bytes, count) : nullptr;
}

template <typename Tags>
const Exiv2::Metadatum *find(const Tags &tags, const char *key, size_t index = 0) {
  for (const auto &tag : tags)
    if (tag.key() == key && index-- == 0) return &tag;
  return nullptr;
}

Text text(const Exiv2::Metadatum *tag) { return tag ? Text(tag->toString()) : std::nullopt; }

Text xmp_text(const Exiv2::Metadatum *tag, size_t index) {
  if (!tag) return std::nullopt;
  if (dynamic_cast<const Exiv2::XmpArrayValue *>(&tag->value()))
    return index < size_t(tag->count()) ? Text(tag->toString(index)) : std::nullopt;
  if (index > 0) return std::nullopt;
  auto translations = dynamic_cast<const Exiv2::LangAltValue *>(&tag->value());
  if (!translations) return tag->toString();
  const auto &all = translations->value_;
  if (all.empty()) return std::nullopt;
  return all.count("x-default") ? all.at("x-default") : all.begin()->second;
}

} // namespace

bool coffer_exiv2_start(void) {
  return attempt([] {
    Exiv2::LogMsg::setLevel(Exiv2::LogMsg::mute);
#if defined(EXV_ENABLE_BMFF) && !EXIV2_TEST_VERSION(0, 28, 3)
    // For HEIC, AVIF, JPEG XL and CR3. Later versions need no asking.
    Exiv2::enableBMFF();
#endif
    return Exiv2::XmpParser::initialize();
  });
}

CofferMetadata *coffer_exiv2_open(const void *file, size_t size) {
  auto metadata = new CofferMetadata;
  attempt([&] {
    auto bytes = static_cast<const Exiv2::byte *>(file);
    metadata->image.reset(Exiv2::ImageFactory::open(bytes, size).release());
    // What it has read before it meets damage is kept.
    attempt([&] { metadata->image->readMetadata(); });
    metadata->exif = metadata->image->exifData();
    metadata->iptc = metadata->image->iptcData();
    metadata->xmp = metadata->image->xmpData();
  });
  return metadata;
}

void coffer_exiv2_add_exif(CofferMetadata *metadata, const void *block, size_t size) {
  if (!metadata->exif.empty()) return;
  attempt([&] {
    Exiv2::ExifParser::decode(metadata->exif, static_cast<const Exiv2::byte *>(block), size);
  });
}

void coffer_exiv2_add_xmp(CofferMetadata *metadata, const void *packet, size_t size) {
  if (!metadata->xmp.empty()) return;
  attempt([&] {
    Exiv2::XmpParser::decode(metadata->xmp, std::string(static_cast<const char *>(packet), size));
  });
}

bool coffer_exiv2_has_xmp(const CofferMetadata *metadata) { return !metadata->xmp.empty(); }

void *coffer_exiv2_text(CofferMetadata *metadata, const char *key, size_t index, size_t *size) {
  Text found = attempt([&] {
    if (strncmp(key, "Xmp.", 4) == 0) return xmp_text(find(metadata->xmp, key), index);
    if (strncmp(key, "Iptc.", 5) == 0) return text(find(metadata->iptc, key, index));
    return text(find(metadata->exif, key, index));
  });
  // With its terminator, so that an empty value differs from none.
  void *copy = found ? duplicate(found->c_str(), found->size() + 1, size) : nullptr;
  if (copy) *size -= 1;
  return copy;
}

void *coffer_exiv2_bytes(CofferMetadata *metadata, const char *key, size_t *size) {
  return attempt([&]() -> void * {
    auto tag = find(metadata->exif, key);
    if (!tag) return nullptr;
    std::vector<Exiv2::byte> bytes(tag->size());
    if (!bytes.empty()) tag->copy(bytes.data(), Exiv2::bigEndian);
    return duplicate(bytes.data(), bytes.size(), size);
  });
}

void *coffer_exiv2_preview(CofferMetadata *metadata, size_t *size) {
  return attempt([&]() -> void * {
    if (!metadata->image) return nullptr;
    Exiv2::PreviewManager previews(*metadata->image);
    auto bySize = previews.getPreviewProperties();
    if (bySize.empty()) return nullptr;
    auto largest = previews.getPreviewImage(bySize.back());
    return duplicate(largest.pData(), largest.size(), size);
  });
}

void coffer_exiv2_close(CofferMetadata *metadata) { delete metadata; }
