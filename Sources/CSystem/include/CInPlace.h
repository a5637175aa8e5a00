#ifndef CINPLACE_H
#define CINPLACE_H

#include <stdbool.h>

int coffer_exchange(const char *one, const char *other);

/// Has btrfs overwrite in place the files that are made in this folder from now on. Elsewhere it
/// does nothing.
void coffer_keep_in_place(int folder);

/// Whether the file is on btrfs, which puts each write to it in a new place.
bool coffer_is_copied_on_write(int fd);

/// Has btrfs commit its running transaction, which writes no file's content. Elsewhere it does nothing.
void coffer_commit_names(int fd);

/// Whether the start of the file's content is also a snapshot's, or a reflink's.
bool coffer_shares_content(int fd);

/// Whether this is ext4 with blocks of 4 KiB, which lists a folder in the order of a hash.
bool coffer_lists_by_hash(int fd);

/// Whether this is tmpfs or ramfs.
bool coffer_is_in_memory(int fd);

#endif
