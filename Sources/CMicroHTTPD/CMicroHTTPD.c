#include "CMicroHTTPD.h"

struct MHD_Daemon *coffer_start_http(MHD_AccessHandlerCallback handle,
                                     MHD_RequestCompletedCallback complete, void *context,
                                     unsigned connections, size_t memory, unsigned idle_seconds) {
  unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_POLL |
                   MHD_USE_NO_LISTEN_SOCKET | MHD_USE_ITC;
  return MHD_start_daemon(flags, 0, NULL, NULL, handle, context,
                          MHD_OPTION_NOTIFY_COMPLETED, complete, context,
                          MHD_OPTION_CONNECTION_LIMIT, connections,
                          MHD_OPTION_CONNECTION_MEMORY_LIMIT, memory,
                          MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds,
                          MHD_OPTION_END);
}
