#define _GNU_SOURCE
#include "CSystem.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/timex.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <unistd.h>

const int coffer_o_noatime = O_NOATIME;
const int coffer_o_tmpfile = O_TMPFILE;

int coffer_rename_noreplace(const char *from, const char *to) {
  return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE);
}

int coffer_start_writeback(int fd) { return sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE); }

int coffer_memory_file(void) { return memfd_create("coffer", MFD_CLOEXEC); }

void coffer_reuse_buffers(void) {
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
}

void coffer_return_freed_memory(void) { malloc_trim(0); }

#ifndef RWF_DONTCACHE
#define RWF_DONTCACHE 0x80
#endif

ssize_t coffer_write_uncached(int fd, const void *bytes, size_t count) {
  return pwritev2(fd, &(struct iovec){(void *)bytes, count}, 1, -1, RWF_DONTCACHE);
}

ssize_t coffer_pread_uncached(int fd, void *bytes, size_t count, off_t offset) {
  return preadv2(fd, &(struct iovec){bytes, count}, 1, offset, RWF_DONTCACHE);
}

int coffer_syncfs(int fd) { return syncfs(fd); }

bool coffer_is_native_volume(int fd) {
  struct statfs volume;
  if (fstatfs(fd, &volume) != 0) return false;
  switch ((unsigned)volume.f_type) {
  case EXT4_SUPER_MAGIC:
  case XFS_SUPER_MAGIC:
  case BTRFS_SUPER_MAGIC:
  case F2FS_SUPER_MAGIC:
  case TMPFS_MAGIC:
    return true;
  default:
    return false;
  }
}

bool coffer_clock_is_synchronized(void) {
  struct timex query = {.modes = 0};
  int state = adjtimex(&query);
  return state != -1 && state != TIME_ERROR;
}

int coffer_grow_pipe(int fd, int size) { return fcntl(fd, F_SETPIPE_SZ, size); }

int coffer_forbid_dumps(void) {
  struct rlimit none = {0, 0};
  return setrlimit(RLIMIT_CORE, &none) == 0 ? prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) : -1;
}

static atomic_int noted_signal;

static void note(int signal) { noted_signal = signal; }

void coffer_note_stop_signals(void) {
  const int signals[] = {SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
    struct sigaction old, new = {.sa_handler = note, .sa_flags = SA_RESETHAND};
    // A signal that the parent set to be ignored, as nohup does, stays ignored.
    if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
      sigaction(signals[i], &new, NULL);
  }
}

int coffer_noted_stop_signal(void) { return noted_signal; }

int coffer_peer_user(int fd, uid_t *user) {
  struct ucred peer;
  socklen_t size = sizeof peer;
  if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return -1;
  *user = peer.uid;
  return 0;
}

int coffer_accept(int fd) { return accept4(fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK); }

void coffer_exec(const char *program, char *const argv[], char *const envp[]) {
  execvpe(program, argv, envp);
}
