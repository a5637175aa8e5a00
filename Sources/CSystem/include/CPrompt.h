// Terminal settings that are put back whatever signal arrives. This is C because it runs in signal
// handlers.
#ifndef COFFER_PROMPT_H
#define COFFER_PROMPT_H

#include <stdbool.h>

/// Makes the terminal deliver whole lines, with or without echo, until `coffer_end_prompt`. A
/// signal that ends or suspends the process puts the old settings back first. One prompt at a time.
///
/// Returns -1 and sets errno if it changed nothing.
int coffer_begin_prompt(int terminal, bool echo);

/// Whether the process has come back to the foreground since this was last asked.
bool coffer_prompt_was_resumed(void);

void coffer_end_prompt(void);

#endif
