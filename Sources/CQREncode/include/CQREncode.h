// libqrencode, loaded on first use.
#ifndef COFFER_QRENCODE_H
#define COFFER_QRENCODE_H

#include <CLoader.h>
#include <qrencode.h>

#define COFFER_QRENCODE_FUNCTIONS(F) \
  F(QRcode_encodeData) F(QRcode_free)

typedef struct {
  COFFER_QRENCODE_FUNCTIONS(COFFER_FUNCTION)
} CofferQREncode;

CofferQREncode coffer_load_qrencode(void);

#endif
