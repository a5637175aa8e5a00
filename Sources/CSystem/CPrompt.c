#include "CPrompt.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <termios.h>
#include <unistd.h>

static const int watched[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT};
static const size_t watched_count = sizeof watched / sizeof *watched;

static int tty;
static struct termios usual, prompting;
static struct sigaction previous[NSIG];
static atomic_bool resumed;

/// In the background the terminal is another job's, and touching it would stop this one.
static bool is_ours(void) {
  pid_t owner = tcgetpgrp(tty);
  return owner == -1 || owner == getpgrp();
}

/// Lets the signal do what it would have done, with the usual settings in force meanwhile.
static void pass_on(int signal) {
  int saved_errno = errno;
  if (signal != SIGCONT) {
    if (is_ours()) {
      // Half a password must not be left for the shell to show.
      tcflush(tty, TCIFLUSH);
      tcsetattr(tty, TCSANOW, &usual);
    }
    struct sigaction ours;
    sigaction(signal, &previous[signal], &ours);
    raise(signal);
    sigaction(signal, &ours, &previous[signal]);
  }
  if (is_ours()) {
    tcsetattr(tty, TCSANOW, &prompting);
    resumed = true;
  }
  errno = saved_errno;
}

int coffer_begin_prompt(int terminal, bool echo) {
  // In the background tcdrain waits for `fg`, so the settings saved are not a line editor's.
  if (tcdrain(terminal) != 0 || tcgetattr(terminal, &usual) != 0) return -1;
  tty = terminal;
  resumed = false;
  prompting = usual;
  prompting.c_iflag |= ICRNL;
  prompting.c_lflag &= ~(tcflag_t)(ECHO | ECHONL);
  prompting.c_lflag |= ICANON | ISIG | (echo ? ECHO : 0);

  const struct sigaction ours = {.sa_handler = pass_on, .sa_flags = SA_NODEFER};
  for (size_t i = 0; i < watched_count; i++) {
    sigaction(watched[i], NULL, &previous[watched[i]]);
    if (previous[watched[i]].sa_handler != SIG_IGN) sigaction(watched[i], &ours, NULL);
  }
  // Not TCSAFLUSH, which would discard what was typed ahead.
  if (tcsetattr(tty, TCSANOW, &prompting) == 0) return 0;
  int saved_errno = errno;
  coffer_end_prompt();
  errno = saved_errno;
  return -1;
}

bool coffer_prompt_was_resumed(void) { return atomic_exchange(&resumed, false); }

void coffer_end_prompt(void) {
  // From here on, a handler that still runs can only set the usual settings.
  prompting = usual;
  if (is_ours()) tcsetattr(tty, TCSANOW, &usual);
  for (size_t i = 0; i < watched_count; i++) sigaction(watched[i], &previous[watched[i]], NULL);
}
