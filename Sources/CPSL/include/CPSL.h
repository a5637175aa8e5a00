// What Coffer asks of libpsl, and of the libidn2 that comes with it. They are loaded when first needed.
#ifndef COFFER_PSL_H
#define COFFER_PSL_H

#include <stdbool.h>
#include <stddef.h>

/// Whether both libraries and a list of suffixes are installed. The other calls need that.
bool coffer_psl_load(void);

/// How many bytes at the end of a lower-case host are its registrable domain. 0 if it has none.
size_t coffer_psl_registrable_length(const char *host);

/// Writes a UTF-8 host as browsers send it, and returns its length. 0 if it is no valid name, or
/// does not fit.
size_t coffer_psl_to_ascii(const char *host, unsigned char *ascii, size_t room);

#endif
