// One GET at a time through libcurl, which is loaded when first needed.
#ifndef COFFER_CURL_H
#define COFFER_CURL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  /// Why there is no whole answer, or NULL. The text is static.
  const char *failure;
  long status;
  /// The seconds that a Retry-After header asks for, or 0.
  long retry_after;
  size_t size;
} CofferAnswer;

/// A client that keeps its connection open and sends `header` with each request. NULL if the
/// library is not installed.
struct CofferCurl *coffer_curl_open(const char *user_agent, const char *header);
void coffer_curl_close(struct CofferCurl *client);

/// Fetches an http or https URL into `body`, and follows no redirect. `should_stop` is asked at
/// least once a second.
CofferAnswer coffer_curl_get(struct CofferCurl *client, const char *url, void *body, size_t capacity,
                             bool (*should_stop)(void *context), void *context);

#endif
