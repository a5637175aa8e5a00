#include "CArgon2.h"

COFFER_LOADER(CofferArgon2, coffer_load_argon2, "libargon2.so.1", COFFER_ARGON2_FUNCTIONS)
