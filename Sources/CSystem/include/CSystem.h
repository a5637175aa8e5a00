// The Linux calls and flags that Swift's Glibc module lacks. Each returns what the call returns
// and leaves errno set.
#ifndef COFFER_SYSTEM_H
#define COFFER_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "CArguments.h"
#include "CDetach.h"
#include "CFind.h"
#include "CInPlace.h"
#include "CPipe.h"
#include "CPrompt.h"

extern const int coffer_o_noatime;
extern const int coffer_o_tmpfile;

int coffer_rename_noreplace(const char *from, const char *to);
int coffer_start_writeback(int fd);
/// Makes a file in memory, which other programs do not inherit.
int coffer_memory_file(void);
void coffer_reuse_buffers(void);
void coffer_return_freed_memory(void);

/// write(2) and pread(2) that leave nothing in the page cache. They fail with EOPNOTSUPP before
/// Linux 6.14, and on many file systems.
ssize_t coffer_write_uncached(int fd, const void *bytes, size_t count);
ssize_t coffer_pread_uncached(int fd, void *bytes, size_t count, off_t offset);

int coffer_syncfs(int fd);

/// Whether this file's file system is one of Linux's own. There syncfs(2) reaches the disk, and there
/// are hard links and RENAME_EXCHANGE. On FUSE and network file systems none of that is sure.
bool coffer_is_native_volume(int fd);

/// Whether a time service keeps the clock right. Setting the clock by hand ends that.
bool coffer_clock_is_synchronized(void);

int coffer_grow_pipe(int fd, int size);
int coffer_forbid_dumps(void);
int coffer_peer_user(int fd, uid_t *user);
int coffer_accept(int fd);
void coffer_exec(const char *program, char *const argv[], char *const envp[]);

/// The process that made the other end of a socket, 0 if it is in another namespace, or -1.
int coffer_peer_process(int socket);

/// Sends a descriptor over a socket, with one byte. Returns -1 on failure.
int coffer_send_descriptor(int socket, int descriptor);

/// The descriptor that comes with the next byte, or -1.
int coffer_receive_descriptor(int socket);

/// From now on SIGINT, SIGTERM and SIGHUP are noted and interrupt system calls. The same signal a
/// second time ends the process.
void coffer_note_stop_signals(void);

/// The signal that was noted, or 0.
int coffer_noted_stop_signal(void);

#endif
