// libzip, loaded on first use. Linking it would slow every start.
#ifndef COFFER_ZIP_H
#define COFFER_ZIP_H

#include <zip.h>

#define COFFER_ZIP_FUNCTIONS(F) \
  F(source_function_create) F(source_seek_compute_offset) F(source_free) F(open_from_source) \
  F(discard) F(get_num_entries) F(stat_index) F(fopen_index_encrypted) F(fread) F(fclose) \
  F(get_error) F(error_code_zip)

/// Each function, by its name after `zip_`.
typedef struct {
#define COFFER_ZIP_FIELD(name) __typeof__(zip_##name) *name;
  COFFER_ZIP_FUNCTIONS(COFFER_ZIP_FIELD)
} CofferZip;

/// NULL if libzip is not installed.
const CofferZip *coffer_zip(void);

/// The commands of a source that can be read at any place. Swift cannot see the macro.
static inline zip_int64_t coffer_zip_seekable(void) { return ZIP_SOURCE_SUPPORTS_SEEKABLE; }

#endif
