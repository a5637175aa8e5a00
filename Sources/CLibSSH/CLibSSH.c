#include "CLibSSH.h"

#include <dlfcn.h>
#include <pthread.h>

static CofferLibSSH functions;
static const CofferLibSSH *loaded;

static void load(void) {
  void *library = dlopen("libssh.so.4", RTLD_NOW);
  if (library && (functions.import_key = dlsym(library, "ssh_pki_import_privkey_base64")) &&
      (functions.export_key = dlsym(library, "ssh_pki_export_privkey_base64")) &&
      (functions.free_key = dlsym(library, "ssh_key_free")) &&
      (functions.free_text = dlsym(library, "ssh_string_free_char")))
    loaded = &functions;
}

const CofferLibSSH *coffer_libssh_load(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  return loaded;
}
