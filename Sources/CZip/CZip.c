#include "CZip.h"

#include <dlfcn.h>
#include <pthread.h>

static CofferZip functions;
static const CofferZip *loaded;

static void load(void) {
  void *library = dlopen("libzip.so.4", RTLD_NOW);
  if (!library && !(library = dlopen("libzip.so.5", RTLD_NOW))) return;
#define FIND(name) \
  if (!(functions.name = dlsym(library, "zip_" #name))) return;
  COFFER_ZIP_FUNCTIONS(FIND)
  loaded = &functions;
}

const CofferZip *coffer_zip(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  return loaded;
}
