#include "COpenSSL.h"

COFFER_LOADER(CofferOpenSSL, coffer_load_openssl, "libcrypto.so.3", COFFER_OPENSSL_FUNCTIONS)
