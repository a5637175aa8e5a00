#define _GNU_SOURCE
#include "CInPlace.h"

#include <fcntl.h>
#include <linux/btrfs.h>
#include <linux/fiemap.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>

static struct statfs volume(int fd) {
  struct statfs found;
  return fstatfs(fd, &found) == 0 ? found : (struct statfs){0};
}

static bool is_btrfs(int fd) { return (unsigned)volume(fd).f_type == BTRFS_SUPER_MAGIC; }

int coffer_exchange(const char *one, const char *other) {
  return renameat2(AT_FDCWD, one, AT_FDCWD, other, RENAME_EXCHANGE);
}

void coffer_keep_in_place(int folder) {
  int flags;
  if (!is_btrfs(folder) || ioctl(folder, FS_IOC_GETFLAGS, &flags) != 0) return;
  flags = (flags & ~FS_COMPR_FL & ~FS_NOCOMP_FL) | FS_NOCOW_FL;
  ioctl(folder, FS_IOC_SETFLAGS, &flags);
}

void coffer_commit_names(int fd) {
  __u64 transaction = 0;
  if (is_btrfs(fd) && ioctl(fd, BTRFS_IOC_START_SYNC, &transaction) == 0) {
    ioctl(fd, BTRFS_IOC_WAIT_SYNC, &transaction);
  }
}

bool coffer_is_copied_on_write(int fd) {
  int flags;
  return is_btrfs(fd) && ioctl(fd, FS_IOC_GETFLAGS, &flags) == 0 && !(flags & FS_NOCOW_FL);
}

bool coffer_shares_content(int fd) {
  union {
    struct fiemap map;
    char room[sizeof(struct fiemap) + sizeof(struct fiemap_extent)];
  } query = {.map = {.fm_length = 1, .fm_extent_count = 1}};
  return ioctl(fd, FS_IOC_FIEMAP, &query.map) == 0 && query.map.fm_mapped_extents > 0 &&
         query.map.fm_extents[0].fe_flags & FIEMAP_EXTENT_SHARED;
}

bool coffer_lists_by_hash(int fd) {
  struct statfs found = volume(fd);
  return found.f_type == EXT4_SUPER_MAGIC && found.f_bsize == 4096;
}

bool coffer_is_in_memory(int fd) {
  unsigned type = (unsigned)volume(fd).f_type;
  return type == TMPFS_MAGIC || type == RAMFS_MAGIC;
}
