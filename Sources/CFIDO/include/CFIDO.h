// libfido2, loaded on first use. Linking it would slow every start, and would keep Coffer from
// running where it is not installed.
#ifndef COFFER_FIDO_H
#define COFFER_FIDO_H

#include <fido.h>

#define COFFER_FIDO_FUNCTIONS(F)     \
  F(fido_init)                       \
  F(fido_set_log_handler)            \
  F(fido_strerr)                     \
  F(fido_dev_info_new)               \
  F(fido_dev_info_free)              \
  F(fido_dev_info_manifest)          \
  F(fido_dev_info_ptr)               \
  F(fido_dev_info_path)              \
  F(fido_dev_new)                    \
  F(fido_dev_free)                   \
  F(fido_dev_set_io_functions)       \
  F(fido_dev_set_timeout)            \
  F(fido_dev_open)                   \
  F(fido_dev_close)                  \
  F(fido_dev_cancel)                 \
  F(fido_dev_is_fido2)               \
  F(fido_dev_has_pin)                \
  F(fido_dev_get_retry_count)        \
  F(fido_dev_get_cbor_info)          \
  F(fido_dev_make_cred)              \
  F(fido_dev_get_assert)             \
  F(fido_cbor_info_new)              \
  F(fido_cbor_info_free)             \
  F(fido_cbor_info_versions_ptr)     \
  F(fido_cbor_info_versions_len)     \
  F(fido_cbor_info_extensions_ptr)   \
  F(fido_cbor_info_extensions_len)   \
  F(fido_cbor_info_options_name_ptr) \
  F(fido_cbor_info_options_value_ptr) \
  F(fido_cbor_info_options_len)      \
  F(fido_cred_new)                   \
  F(fido_cred_free)                  \
  F(fido_cred_set_type)              \
  F(fido_cred_set_clientdata_hash)   \
  F(fido_cred_set_rp)                \
  F(fido_cred_set_user)              \
  F(fido_cred_set_extensions)        \
  F(fido_cred_id_ptr)                \
  F(fido_cred_id_len)                \
  F(fido_assert_new)                 \
  F(fido_assert_free)                \
  F(fido_assert_set_clientdata_hash) \
  F(fido_assert_set_rp)              \
  F(fido_assert_allow_cred)          \
  F(fido_assert_set_up)              \
  F(fido_assert_set_extensions)      \
  F(fido_assert_set_hmac_salt)       \
  F(fido_assert_flags)               \
  F(fido_assert_hmac_secret_ptr)     \
  F(fido_assert_hmac_secret_len)

typedef struct {
#define COFFER_FIDO_FIELD(name) __typeof__(name) *_Nonnull name;
  COFFER_FIDO_FUNCTIONS(COFFER_FIDO_FIELD)
} CofferFIDO;

#pragma clang assume_nonnull begin

/// The library's functions, or NULL if it is not installed. It also readies the calling thread, with
/// the library's logging off.
const CofferFIDO *_Nullable coffer_fido_load(void);

/// Carries CTAPHID's reports of 64 bytes over the unix socket at a device's path.
const fido_dev_io_t *coffer_fido_socket_io(void);

#pragma clang assume_nonnull end

#endif
