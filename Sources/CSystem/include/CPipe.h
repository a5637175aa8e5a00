#ifndef COFFER_PIPE_H
#define COFFER_PIPE_H

/// pipe(2), with both ends closed on exec.
int coffer_pipe(int ends[2]);

#endif
