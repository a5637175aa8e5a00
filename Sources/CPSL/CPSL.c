#include "CPSL.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { IDN2_NFC_INPUT = 1, IDN2_NONTRANSITIONAL = 8 };

static const void *suffixes;
static const char *(*registrable_domain)(const void *suffixes, const char *host);
static int (*to_ascii)(const char *host, char **ascii, int flags);

static void load(void) {
  void *psl = dlopen("libpsl.so.5", RTLD_NOW), *idn = dlopen("libidn2.so.0", RTLD_NOW);
  // The newer of the system's list and the one that is built in.
  void *(*latest)(const char *file);
  if (psl && idn && (latest = dlsym(psl, "psl_latest")) &&
      (registrable_domain = dlsym(psl, "psl_registrable_domain")) &&
      (to_ascii = dlsym(idn, "idn2_to_ascii_8z")))
    suffixes = latest(NULL);
}

bool coffer_psl_load(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  return suffixes;
}

size_t coffer_psl_registrable_length(const char *host) {
  const char *domain = registrable_domain(suffixes, host);
  return domain ? strlen(domain) : 0;
}

size_t coffer_psl_to_ascii(const char *host, unsigned char *ascii, size_t room) {
  char *result;
  if (to_ascii(host, &result, IDN2_NFC_INPUT | IDN2_NONTRANSITIONAL) != 0) return 0;
  size_t length = strlen(result) <= room ? strlen(result) : 0;
  memcpy(ascii, result, length);
  free(result);
  return length;
}
