// libgcrypt, loaded on first use.
#ifndef COFFER_GCRYPT_H
#define COFFER_GCRYPT_H

#include <CLoader.h>
#include <gcrypt.h>
#include <stdbool.h>

#define COFFER_GCRYPT_FUNCTIONS(F) \
  F(gcry_check_version) F(gcry_cipher_authenticate) F(gcry_cipher_checktag) F(gcry_cipher_close) \
  F(gcry_cipher_ctl) F(gcry_cipher_decrypt) F(gcry_cipher_encrypt) F(gcry_cipher_gettag) \
  F(gcry_cipher_open) F(gcry_cipher_setctr) F(gcry_cipher_setiv) F(gcry_cipher_setkey)

typedef struct {
  COFFER_GCRYPT_FUNCTIONS(COFFER_FUNCTION)
} CofferGcrypt;

CofferGcrypt coffer_load_gcrypt(void);

/// Only once the library is set up. Swift cannot make this variadic call.
bool coffer_gcrypt_is_in_fips_mode(void);

#endif
