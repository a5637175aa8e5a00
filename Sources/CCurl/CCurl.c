#include "CCurl.h"

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS(each)                                                                            \
  each(easy_init) each(easy_setopt) each(easy_perform) each(easy_getinfo) each(easy_strerror)      \
      each(easy_cleanup) each(slist_append) each(slist_free_all)

#define DECLARE(name) static __typeof__(curl_##name) *name;
FUNCTIONS(DECLARE)
static bool is_loaded;

static void load(void) {
  void *library = dlopen("libcurl.so.4", RTLD_NOW);
#define LOAD(name) &&(name = dlsym(library, "curl_" #name))
  is_loaded = library FUNCTIONS(LOAD);
}

struct CofferCurl {
  CURL *handle;
  struct curl_slist *headers;
  char *body;
  size_t capacity, size;
  bool (*should_stop)(void *context);
  void *context;
};

static size_t take(char *bytes, size_t one, size_t count, void *self) {
  struct CofferCurl *client = self;
  if (one * count > client->capacity - client->size) return 0;
  memcpy(client->body + client->size, bytes, one * count);
  client->size += one * count;
  return one * count;
}

static int ask(void *self, curl_off_t a, curl_off_t b, curl_off_t c, curl_off_t d) {
  struct CofferCurl *client = self;
  return client->should_stop(client->context);
}

struct CofferCurl *coffer_curl_open(const char *user_agent, const char *header) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  struct CofferCurl *client = is_loaded ? calloc(1, sizeof *client) : NULL;
  if (!client) return NULL;
  CURL *handle = client->handle = easy_init();
  client->headers = slist_append(NULL, header);
  if (handle && client->headers && !easy_setopt(handle, CURLOPT_USERAGENT, user_agent) &&
      !easy_setopt(handle, CURLOPT_HTTPHEADER, client->headers) &&
      !easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https") &&
      !easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, 10L) &&
      !easy_setopt(handle, CURLOPT_TIMEOUT, 20L) && !easy_setopt(handle, CURLOPT_NOSIGNAL, 1L) &&
      !easy_setopt(handle, CURLOPT_WRITEFUNCTION, take) &&
      !easy_setopt(handle, CURLOPT_WRITEDATA, client) &&
      !easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, ask) &&
      !easy_setopt(handle, CURLOPT_XFERINFODATA, client) &&
      !easy_setopt(handle, CURLOPT_NOPROGRESS, 0L))
    return client;
  coffer_curl_close(client);
  return NULL;
}

void coffer_curl_close(struct CofferCurl *client) {
  easy_cleanup(client->handle);
  slist_free_all(client->headers);
  free(client);
}

CofferAnswer coffer_curl_get(struct CofferCurl *client, const char *url, void *body, size_t capacity,
                             bool (*should_stop)(void *context), void *context) {
  client->body = body;
  client->capacity = capacity;
  client->size = 0;
  client->should_stop = should_stop;
  client->context = context;
  CofferAnswer answer = {0};
  curl_off_t retry_after = 0;
  CURLcode code;
  if ((code = easy_setopt(client->handle, CURLOPT_URL, url)) ||
      (code = easy_perform(client->handle)) ||
      (code = easy_getinfo(client->handle, CURLINFO_RESPONSE_CODE, &answer.status)) ||
      (code = easy_getinfo(client->handle, CURLINFO_RETRY_AFTER, &retry_after)))
    answer.failure = code == CURLE_WRITE_ERROR ? "The answer is too long" : easy_strerror(code);
  answer.retry_after = (long)retry_after;
  answer.size = client->size;
  return answer;
}
