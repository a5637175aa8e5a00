#include "CBotan.h"

#include <dlfcn.h>
#include <pthread.h>

static CofferPasswordHash loaded;

static void load(void) {
  void *library = dlopen("libbotan-2.so.19", RTLD_NOW);
  if (library) loaded = dlsym(library, "botan_pwdhash");
}

CofferPasswordHash coffer_botan_load(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  return loaded;
}
