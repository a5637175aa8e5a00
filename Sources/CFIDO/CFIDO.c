#include "CFIDO.h"

#include <dlfcn.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static CofferFIDO functions;
static const CofferFIDO *loaded;

static void load(void) {
  void *library = dlopen("libfido2.so.1", RTLD_NOW);
  if (!library) return;
#define FIND(name) \
  if (!(functions.name = dlsym(library, #name))) return;
  COFFER_FIDO_FUNCTIONS(FIND)
  loaded = &functions;
}

static void say_nothing(const char *line) {}

const CofferFIDO *coffer_fido_load(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  if (!loaded) return NULL;
  // Both settings are the thread's own. FIDO_DEBUG would print all that passes to and from a key.
  loaded->fido_init(0);
  loaded->fido_set_log_handler(say_nothing);
  return loaded;
}

static void close_socket(void *handle) {
  close(*(int *)handle);
  free(handle);
}

static void *open_socket(const char *path) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  if (strlen(path) >= sizeof address.sun_path) return NULL;
  strcpy(address.sun_path, path);
  int *fd = malloc(sizeof *fd);
  if (!fd) return NULL;
  *fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
  if (connect(*fd, (struct sockaddr *)&address, sizeof address) == 0) return fd;
  close_socket(fd);
  return NULL;
}

static int read_report(void *handle, unsigned char *report, size_t size, int milliseconds) {
  struct pollfd request = {.fd = *(int *)handle, .events = POLLIN};
  return poll(&request, 1, milliseconds) == 1 ? (int)recv(request.fd, report, size, 0) : -1;
}

// The first byte is the report's number, which is for the kernel's HID driver and not for the key.
static int write_report(void *handle, const unsigned char *report, size_t size) {
  ssize_t sent = send(*(int *)handle, report + 1, size - 1, MSG_NOSIGNAL);
  return sent < 0 ? -1 : (int)sent + 1;
}

const fido_dev_io_t *coffer_fido_socket_io(void) {
  static const fido_dev_io_t io = {open_socket, close_socket, read_report, write_report};
  return &io;
}
