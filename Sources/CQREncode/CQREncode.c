#include "CQREncode.h"

COFFER_LOADER(CofferQREncode, coffer_load_qrencode, "libqrencode.so.4", COFFER_QRENCODE_FUNCTIONS)
