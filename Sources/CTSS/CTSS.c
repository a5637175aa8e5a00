#include "CTSS.h"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static CofferTSS functions;
static const CofferTSS *loaded;

static void load(void) {
  // This is the only switch that tss2 has. The user's own setting is overruled, because the higher
  // levels print keys.
  if (setenv("TSS2_LOG", "all+none", 1) != 0) return;
  void *esys = dlopen("libtss2-esys.so.0", RTLD_NOW);
  void *loader = dlopen("libtss2-tctildr.so.0", RTLD_NOW);
  if (!esys || !loader) return;
#define FIND(name) \
  if (!(functions.name = dlsym(esys, #name) ?: dlsym(loader, #name))) return;
  COFFER_TSS_FUNCTIONS(FIND)
  loaded = &functions;
}

const CofferTSS *coffer_tss_load(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  return loaded;
}

// The contexts are opaque, and are in use until the call that frees them, so only the allocator
// can wipe them. M_PERTURB misses blocks small enough for glibc's thread cache (1032 bytes); each
// of tss2's contexts and object records is larger.
static void count_wipers(int change) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static int wipers;
  pthread_mutex_lock(&lock);
  wipers += change;
  mallopt(M_PERTURB, wipers > 0 ? 0xff : 0);
  pthread_mutex_unlock(&lock);
}

void coffer_tss_begin_wiping(void) { count_wipers(1); }

void coffer_tss_end_wiping(void) {
  count_wipers(-1);
  char stack[128 << 10];
  explicit_bzero(stack, sizeof stack);
}
