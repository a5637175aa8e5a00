#include "CLoader.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

static void *require(void *found) {
  if (found) return found;
  fprintf(stderr, "coffer: %s. Install that library, then try again.\n", dlerror());
  _exit(1);
}

void *coffer_load(const char *file) { return require(dlopen(file, RTLD_NOW)); }

void *coffer_find(void *library, const char *name) { return require(dlsym(library, name)); }
