// When a Swift Mutex is contended, it is taken and given back inside the standard library, where the
// thread sanitizer cannot see. These wrap the two calls, and tell it. See scripts/races.
#include <sanitizer/tsan_interface.h>
#include <stdint.h>

#define SWIFT __attribute__((swiftcall))
#define SELF __attribute__((swift_context))

SWIFT void lock(uint32_t thread, SELF void *mutex) __asm__("__real_" LOCK);
SWIFT void unlock(SELF void *mutex) __asm__("__real_" UNLOCK);
SWIFT void seen_lock(uint32_t thread, SELF void *mutex) __asm__("__wrap_" LOCK);
SWIFT void seen_unlock(SELF void *mutex) __asm__("__wrap_" UNLOCK);

SWIFT void seen_lock(uint32_t thread, SELF void *mutex) {
  lock(thread, mutex);
  __tsan_acquire(mutex);
}

SWIFT void seen_unlock(SELF void *mutex) {
  __tsan_release(mutex);
  unlock(mutex);
}
