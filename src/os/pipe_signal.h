/* For calling a library that changes how the whole process handles SIGPIPE. */
#ifndef VIA_OS_PIPE_SIGNAL_H
#define VIA_OS_PIPE_SIGNAL_H

/* Calls `run`, then puts the handler back. Calls from several threads take turns. */
void via_pipe_signal_preserve(void (*run)(void *user), void *user);

#endif
