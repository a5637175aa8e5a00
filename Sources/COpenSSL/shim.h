#include <openssl/evp.h>
#include <openssl/kdf.h>
#include <openssl/params.h>
