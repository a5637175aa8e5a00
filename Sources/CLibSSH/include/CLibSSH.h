// The part of libssh that opens a protected private key. The library is loaded when first needed.
#ifndef COFFER_LIBSSH_H
#define COFFER_LIBSSH_H

typedef struct {
  int (*import_key)(const char *text, const char *passphrase, void *ask, void *context, void **key);
  int (*export_key)(void *key, const char *passphrase, void *ask, void *context, char **text);
  void (*free_key)(void *key);
  void (*free_text)(char *text);
} CofferLibSSH;

/// NULL if the library is not installed.
const CofferLibSSH *coffer_libssh_load(void);

#endif
