#include "CZxcvbn.h"

COFFER_LOADER(CofferZxcvbn, coffer_load_zxcvbn, "libzxcvbn.so.0", COFFER_ZXCVBN_FUNCTIONS)
