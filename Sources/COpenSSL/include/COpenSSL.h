// OpenSSL's libcrypto, loaded on first use.
#ifndef COFFER_OPENSSL_H
#define COFFER_OPENSSL_H

#include <CLoader.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/kdf.h>
#include <openssl/param_build.h>
#include <openssl/params.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <stdbool.h>

#define COFFER_OPENSSL_FUNCTIONS(F) \
  F(BIO_free) F(BIO_new_mem_buf) F(BN_CTX_free) F(BN_CTX_secure_new) F(BN_bin2bn) F(BN_bn2binpad) \
  F(BN_clear_free) F(BN_nnmod) F(BN_num_bits) F(BN_secure_new) F(BN_set_flags) F(BN_sub_word) \
  F(CRYPTO_clear_free) F(ECDSA_SIG_free) F(ECDSA_SIG_get0_r) F(ECDSA_SIG_get0_s) \
  F(ERR_clear_error) F(ERR_peek_error) F(EVP_CIPHER_CTX_ctrl) F(EVP_CIPHER_CTX_free) \
  F(EVP_CIPHER_CTX_new) F(EVP_CIPHER_CTX_set_padding) F(EVP_CIPHER_fetch) F(EVP_CIPHER_free) \
  F(EVP_CipherFinal_ex) F(EVP_CipherInit_ex2) F(EVP_CipherUpdate) F(EVP_DigestFinal_ex) \
  F(EVP_DigestInit_ex2) F(EVP_DigestSign) F(EVP_DigestSignInit_ex) F(EVP_DigestUpdate) \
  F(EVP_DigestVerify) F(EVP_DigestVerifyInit_ex) F(EVP_KDF_CTX_free) F(EVP_KDF_CTX_new) \
  F(EVP_KDF_derive) F(EVP_KDF_fetch) F(EVP_MAC_CTX_free) F(EVP_MAC_CTX_new) F(EVP_MAC_fetch) \
  F(EVP_MAC_final) F(EVP_MAC_init) F(EVP_MAC_update) F(EVP_MD_CTX_free) F(EVP_MD_CTX_new) \
  F(EVP_MD_CTX_reset) F(EVP_MD_fetch) F(EVP_PKEY2PKCS8) F(EVP_PKEY_CTX_free) \
  F(EVP_PKEY_CTX_new_from_name) F(EVP_PKEY_CTX_set_group_name) F(EVP_PKEY_free) \
  F(EVP_PKEY_fromdata) F(EVP_PKEY_fromdata_init) F(EVP_PKEY_generate) F(EVP_PKEY_get_bits) \
  F(EVP_PKEY_get_bn_param) F(EVP_PKEY_get_group_name) F(EVP_PKEY_get_octet_string_param) \
  F(EVP_PKEY_get_size) F(EVP_PKEY_is_a) F(EVP_PKEY_keygen_init) F(EVP_Q_digest) F(EVP_Q_mac) \
  F(OPENSSL_init_crypto) F(OSSL_LIB_CTX_new) F(OSSL_PARAM_BLD_free) F(OSSL_PARAM_BLD_new) \
  F(OSSL_PARAM_BLD_push_BN) F(OSSL_PARAM_BLD_push_octet_string) F(OSSL_PARAM_BLD_push_utf8_string) \
  F(OSSL_PARAM_BLD_to_param) F(OSSL_PARAM_construct_end) F(OSSL_PARAM_construct_utf8_string) \
  F(OSSL_PARAM_free) F(PEM_read_bio_PrivateKey_ex) F(PKCS12_pbe_crypt_ex) \
  F(PKCS8_PRIV_KEY_INFO_free) F(X509_SIG_free) F(X509_SIG_get0) F(d2i_ECDSA_SIG) F(d2i_X509_SIG) \
  F(i2d_PKCS8_PRIV_KEY_INFO) F(i2d_PUBKEY)

typedef struct {
  COFFER_OPENSSL_FUNCTIONS(COFFER_FUNCTION)
} CofferOpenSSL;

CofferOpenSSL coffer_load_openssl(void);

/// Whether an error's code says that a cipher or a hash is not to be had.
static inline bool coffer_openssl_lacks_algorithm(unsigned long error) {
  return ERR_GET_LIB(error) == ERR_LIB_EVP && ERR_GET_REASON(error) == ERR_R_UNSUPPORTED;
}

#endif
