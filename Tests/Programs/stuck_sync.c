// Preloaded, it has fsync wait for ever once the file that STUCK names exists, as on a dead share.
// It removes that file to say that it is waiting.
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int fsync(int file) {
  if (unlink(getenv("STUCK")) == 0)
    for (;;) pause();
  return syscall(SYS_fsync, file);
}
