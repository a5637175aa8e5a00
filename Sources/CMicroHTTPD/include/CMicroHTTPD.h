// libmicrohttpd, and the one call of it that Swift cannot make because it is variadic.
#ifndef COFFER_MICROHTTPD_H
#define COFFER_MICROHTTPD_H

#include <microhttpd.h>

/// Starts a server that listens nowhere, and gives a thread to each connection that is added to it.
///
/// `memory` is each connection's, and bounds a request's headers.
struct MHD_Daemon *coffer_start_http(MHD_AccessHandlerCallback handle,
                                     MHD_RequestCompletedCallback complete, void *context,
                                     unsigned connections, size_t memory, unsigned idle_seconds);

#endif
