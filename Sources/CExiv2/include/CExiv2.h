// Exiv2, which is C++. No exception leaves these calls, and what returns a pointer returns NULL on
// failure. A key is Exiv2's name for a tag, such as Exif.Photo.DateTimeOriginal or Xmp.dc.title.
#ifndef COFFER_EXIV2_H
#define COFFER_EXIV2_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct CofferMetadata CofferMetadata;

bool coffer_exiv2_start(void);

/// Reads as much as it can of a picture or an XMP sidecar, which must outlive the result. A file
/// that Exiv2 does not know has no tags.
CofferMetadata *coffer_exiv2_open(const void *file, size_t size);

/// Takes tags from a bare block of EXIF, or from a packet of XMP, if it has none of that kind yet.
void coffer_exiv2_add_exif(CofferMetadata *metadata, const void *block, size_t size);
void coffer_exiv2_add_xmp(CofferMetadata *metadata, const void *packet, size_t size);

bool coffer_exiv2_has_xmp(const CofferMetadata *metadata);

/// One of a tag's values, as text. A list of XMP has several, and so has a repeated tag of IPTC. Of
/// translations there is the default one. The caller frees it.
void *coffer_exiv2_text(CofferMetadata *metadata, const char *key, size_t index, size_t *size);

/// A tag of EXIF, as it is stored. The caller frees it.
void *coffer_exiv2_bytes(CofferMetadata *metadata, const char *key, size_t *size);

/// The largest picture that the file holds besides its own, as a file. The caller frees it.
void *coffer_exiv2_preview(CofferMetadata *metadata, size_t *size);

void coffer_exiv2_close(CofferMetadata *metadata);

#ifdef __cplusplus
}
#endif

#endif
