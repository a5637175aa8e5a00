#include "CGcrypt.h"

#define FILE_NAME "libgcrypt.so.20"

COFFER_LOADER(CofferGcrypt, coffer_load_gcrypt, FILE_NAME, COFFER_GCRYPT_FUNCTIONS)

bool coffer_gcrypt_is_in_fips_mode(void) {
  __typeof__(gcry_control) *control = coffer_find(coffer_load(FILE_NAME), "gcry_control");
  return control(GCRYCTL_FIPS_MODE_P, 0) != 0;
}
