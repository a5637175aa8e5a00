// tpm2-tss, loaded on first use. Linking it would slow every start, and would keep Coffer from
// running where it is not installed.
#ifndef COFFER_TSS_H
#define COFFER_TSS_H

#include <tss2/tss2_esys.h>
#include <tss2/tss2_tctildr.h>

#define COFFER_TSS_FUNCTIONS(F) \
  F(Tss2_TctiLdr_Initialize)    \
  F(Tss2_TctiLdr_Finalize)      \
  F(Esys_Initialize)            \
  F(Esys_Finalize)              \
  F(Esys_Free)                  \
  F(Esys_CreatePrimary)         \
  F(Esys_StartAuthSession)      \
  F(Esys_TRSess_SetAttributes)  \
  F(Esys_TR_GetName)            \
  F(Esys_TR_SetAuth)            \
  F(Esys_TR_FromTPMPublic)      \
  F(Esys_Create)                \
  F(Esys_Load)                  \
  F(Esys_Unseal)                \
  F(Esys_NV_DefineSpace)        \
  F(Esys_NV_UndefineSpace)      \
  F(Esys_NV_ReadPublic)         \
  F(Esys_NV_Read)               \
  F(Esys_NV_Write)              \
  F(Esys_FlushContext)          \
  F(Esys_GetCapability)

typedef struct {
#define COFFER_TSS_FIELD(name) __typeof__(name) *_Nonnull name;
  COFFER_TSS_FUNCTIONS(COFFER_TSS_FIELD)
} CofferTSS;

#pragma clang assume_nonnull begin

/// The library's functions, with its logging off, or NULL if it is not installed.
const CofferTSS *_Nullable coffer_tss_load(void);

/// tss2 copies secrets and session keys into its contexts and onto the stack, and wipes neither.
/// Between these two calls free(3) overwrites what it is given, and the second clears the stack
/// below its caller. Pairs of calls may overlap, on any threads.
void coffer_tss_begin_wiping(void);
void coffer_tss_end_wiping(void);

#pragma clang assume_nonnull end

// The constants whose macros Swift cannot import.
static const TSS2_RC coffer_rc_auth_fail = TPM2_RC_AUTH_FAIL;
static const TSS2_RC coffer_rc_bad_auth = TPM2_RC_BAD_AUTH;
static const TSS2_RC coffer_rc_lockout = TPM2_RC_LOCKOUT;
static const TSS2_RC coffer_rc_nv_space = TPM2_RC_NV_SPACE;
static const TSS2_RC coffer_rc_object_memory = TPM2_RC_OBJECT_MEMORY;
static const TSS2_RC coffer_rc_session_memory = TPM2_RC_SESSION_MEMORY;
static const TPM2_HC coffer_first_object = (TPM2_HC)TPM2_HT_TRANSIENT << TPM2_HR_SHIFT;
static const TPM2_HC coffer_first_session = TPM2_LOADED_SESSION_FIRST;
static const TPM2_PT coffer_pt_permanent = TPM2_PT_PERMANENT;
static const TPM2_PT coffer_pt_lockout_counter = TPM2_PT_LOCKOUT_COUNTER;
static const TPM2_PT coffer_pt_max_auth_fail = TPM2_PT_MAX_AUTH_FAIL;
static const TPM2_PT coffer_pt_lockout_interval = TPM2_PT_LOCKOUT_INTERVAL;

#endif
