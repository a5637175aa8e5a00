// The one function of Botan's C interface that Coffer uses. The library is loaded when first needed.
#ifndef COFFER_BOTAN_H
#define COFFER_BOTAN_H

#include <stddef.h>
#include <stdint.h>

/// botan_pwdhash. It returns zero if it has filled `output`.
typedef int (*CofferPasswordHash)(const char *algorithm, size_t first, size_t second, size_t third,
                                  uint8_t *output, size_t output_count, const char *password,
                                  size_t password_count, const uint8_t *salt, size_t salt_count);

/// NULL if the library is not installed.
CofferPasswordHash coffer_botan_load(void);

#endif
