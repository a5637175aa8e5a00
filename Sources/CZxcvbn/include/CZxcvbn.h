// libzxcvbn, loaded on first use.
#ifndef COFFER_ZXCVBN_H
#define COFFER_ZXCVBN_H

#include <CLoader.h>
#include <zxcvbn.h>

#define COFFER_ZXCVBN_FUNCTIONS(F) \
  F(ZxcvbnMatch)

typedef struct {
  COFFER_ZXCVBN_FUNCTIONS(COFFER_FUNCTION)
} CofferZxcvbn;

CofferZxcvbn coffer_load_zxcvbn(void);

#endif
