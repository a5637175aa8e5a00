#define _GNU_SOURCE
#include "CInode.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fiemap.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

enum { most_extents = 64 };

static struct timespec time_of(struct statx_timestamp stamp) {
  return (struct timespec){stamp.tv_sec, stamp.tv_nsec};
}

int coffer_open_unseen(const char *path) {
  return open(path, O_RDONLY | O_NOATIME | O_NOFOLLOW | O_CLOEXEC);
}

int coffer_inspect(int descriptor, struct coffer_inode *inode) {
  struct statx status;
  if (statx(descriptor, "", AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME, &status) != 0) return -1;
  *inode = (struct coffer_inode){
      .is_folder = S_ISDIR(status.stx_mode),
      .birth = time_of(status.stx_btime),
      .change = time_of(status.stx_ctime),
      .access = time_of(status.stx_atime),
      .modification = time_of(status.stx_mtime),
      .number = status.stx_ino,
      .links = status.stx_nlink,
      .size = status.stx_size,
      .sectors = status.stx_blocks,
      .mode = status.stx_mode,
      .attributes = status.stx_attributes,
  };

  union {
    struct fiemap map;
    char space[sizeof(struct fiemap) + most_extents * sizeof(struct fiemap_extent)];
  } request;
  request.map = (struct fiemap){.fm_length = FIEMAP_MAX_OFFSET, .fm_extent_count = most_extents};
  if (ioctl(descriptor, FS_IOC_FIEMAP, &request.map) != 0) return errno == EOPNOTSUPP ? 0 : -1;
  inode->extents = request.map.fm_mapped_extents;
  for (unsigned index = 0; index < inode->extents; index++) {
    inode->extent_flags |= request.map.fm_extents[index].fe_flags;
  }
  if (inode->extents > 0) inode->address = request.map.fm_extents[0].fe_physical;
  return 0;
}
