// Landlock, which the C library does not wrap, and the macros of libseccomp that Swift cannot see.
#ifndef COFFER_SANDBOX_H
#define COFFER_SANDBOX_H

#include <errno.h>
#include <linux/sched.h>
#include <seccomp.h>

static const uint32_t coffer_seccomp_refuse = SCMP_ACT_ERRNO(EPERM);
static const uint32_t coffer_seccomp_disown = SCMP_ACT_ERRNO(ENOSYS);

/// Denies this thread, and those that it starts, every access that the kernel's Landlock governs.
/// Returns -1 and sets errno on failure.
int coffer_landlock_everything(void);

/// Closes every descriptor but the standard three.
void coffer_close_inherited(void);

#endif
