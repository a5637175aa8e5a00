#include "CGcrypt.h"

#include <dlfcn.h>
#include <gcrypt.h>

#define FIND(name) \
  __typeof__(gcry_##name) *name = dlsym(library, "gcry_" #name); \
  if (!name) return false;

bool coffer_twofish_decrypt(const void *key, const void *iv, void *blocks, size_t count) {
  void *library = dlopen("libgcrypt.so.20", RTLD_NOW);
  if (!library) return false;
  FIND(check_version) FIND(cipher_open) FIND(cipher_setkey) FIND(cipher_setiv)
  FIND(cipher_decrypt) FIND(cipher_close)

  gcry_cipher_hd_t cipher;
  if (!check_version(NULL) || cipher_open(&cipher, GCRY_CIPHER_TWOFISH, GCRY_CIPHER_MODE_CBC, 0))
    return false;
  bool done = !cipher_setkey(cipher, key, 32) && !cipher_setiv(cipher, iv, 16) &&
              !cipher_decrypt(cipher, blocks, count, NULL, 0);
  cipher_close(cipher);
  return done;
}
