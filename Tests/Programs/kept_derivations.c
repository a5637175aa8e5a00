// Preloaded into the programs under test. Thousands of commands open copies of one store with one
// password, so each result of libsodium's Argon2id is kept, as a link in the folder KEPT. Any new
// input is derived for real, at its full cost.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>

int crypto_pwhash(unsigned char *const key, unsigned long long length, const char *const password,
                  unsigned long long password_length, const unsigned char *const salt,
                  unsigned long long passes, size_t memory, int algorithm) {
  unsigned long long numbers[] = {length, passes, memory, algorithm};
  unsigned char digest[32];
  crypto_generichash_state state;
  crypto_generichash_init(&state, salt, crypto_pwhash_SALTBYTES, sizeof digest);
  crypto_generichash_update(&state, (unsigned char *)numbers, sizeof numbers);
  crypto_generichash_update(&state, (const unsigned char *)password, password_length);
  crypto_generichash_final(&state, digest, sizeof digest);
  char path[sizeof KEPT "/" + 2 * sizeof digest] = KEPT "/", hex[2 * length + 1];
  sodium_bin2hex(path + strlen(path), 2 * sizeof digest + 1, digest, sizeof digest);

  if (readlink(path, hex, sizeof hex) == (ssize_t)(2 * length)) {
    return sodium_hex2bin(key, length, hex, 2 * length, NULL, NULL, NULL);
  }
  typeof(crypto_pwhash) *derive = dlsym(RTLD_NEXT, "crypto_pwhash");
  int status = derive(key, length, password, password_length, salt, passes, memory, algorithm);
  if (status == 0) symlink(sodium_bin2hex(hex, sizeof hex, key, length), path);
  return status;
}
