// What the kernel tells of a file. This is C because Swift's Glibc has neither statx nor FIEMAP.
#ifndef COFFER_INODE_H
#define COFFER_INODE_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

struct coffer_inode {
  bool is_folder;
  /// The birth time is zero where the file system keeps none.
  struct timespec birth, change, access, modification;
  uint64_t number, links, size, sectors, mode, attributes;
  /// How many there are, all their flags together, and where on the disk the first begins. These
  /// are zero where the file system does not say.
  uint64_t extents, extent_flags, address;
};

/// Opens a file or a folder so that reading it changes no time. Returns -1 and sets errno if not.
int coffer_open_unseen(const char *path);

/// Returns -1 and sets errno if it fails.
int coffer_inspect(int descriptor, struct coffer_inode *inode);

#endif
