#ifndef COFFER_ARGUMENTS_H
#define COFFER_ARGUMENTS_H

/// The argument at `index` as `main` is given it, or NULL past the last. The first is the program.
const char *coffer_argument(int index);

#endif
