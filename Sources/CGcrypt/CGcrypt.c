#include "CGcrypt.h"

COFFER_LOADER(CofferGcrypt, coffer_load_gcrypt, "libgcrypt.so.20", COFFER_GCRYPT_FUNCTIONS)
