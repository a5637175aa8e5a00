#include "CArguments.h"

#include <stddef.h>

static int count;
static char **arguments;

// glibc calls constructors with the arguments of `main`. Swift's runtime looks for them below
// `environ` instead, and finds none once a library's `setenv` has moved that off the stack.
__attribute__((constructor)) static void keep_arguments(int argc, char **argv) {
  count = argc;
  arguments = argv;
}

const char *coffer_argument(int index) { return index < count ? arguments[index] : NULL; }
