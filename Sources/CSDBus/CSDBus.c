#include "CSDBus.h"

#include <dlfcn.h>
#include <pthread.h>

static CofferSDBus functions;
static const CofferSDBus *loaded;

static void load(void) {
  void *library = dlopen("libsystemd.so.0", RTLD_NOW);
  if (!library) return;
#define FIND(name) \
  if (!(functions.name = dlsym(library, "sd_bus_" #name))) return;
  COFFER_SD_BUS_FUNCTIONS(FIND)
  loaded = &functions;
}

const CofferSDBus *coffer_sd_bus(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  return loaded;
}
