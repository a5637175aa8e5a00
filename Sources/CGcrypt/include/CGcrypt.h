// The part of libgcrypt that does Twofish. The library is loaded when first needed.
#ifndef COFFER_GCRYPT_H
#define COFFER_GCRYPT_H

#include <stdbool.h>
#include <stddef.h>

/// Decrypts whole blocks in place, in CBC mode, with a key of 32 bytes and an IV of 16.
/// False if libgcrypt is not installed, or refuses.
bool coffer_twofish_decrypt(const void *key, const void *iv, void *blocks, size_t count);

#endif
