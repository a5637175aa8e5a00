#ifndef COFFER_DETACH_H
#define COFFER_DETACH_H

/// Carries on in a child with a session of its own, in the root folder, with no descriptor but the
/// standard three. The parent exits with status 0.
int coffer_detach(void);

#endif
