// libargon2, loaded on first use.
#ifndef COFFER_ARGON2_H
#define COFFER_ARGON2_H

#include <CLoader.h>
#include <argon2.h>

#define COFFER_ARGON2_FUNCTIONS(F) \
  F(argon2_ctx)

typedef struct {
  COFFER_ARGON2_FUNCTIONS(COFFER_FUNCTION)
} CofferArgon2;

CofferArgon2 coffer_load_argon2(void);

#endif
