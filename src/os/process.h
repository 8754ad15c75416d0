/* Another program, run as a child that reads our bytes and writes a file that we hold open. It
 * inherits nothing else, Ctrl-C does not reach it, and its input ends when this process dies. */
#ifndef VIA_OS_PROCESS_H
#define VIA_OS_PROCESS_H

#include "os/handle.h"

#include <stdio.h>

typedef struct via_process {
    uintptr_t id;       /* 0 while there is none */
    via_os_handle pipe; /* its standard input, output and error */
    bool input_is_full;
    bool ended;                     /* it has closed the pipe */
    char log[VIA_MESSAGE_SIZE / 2]; /* the start of what it printed */
} via_process;

/* The path by which a child can open `output`. Static storage. */
const char *via_process_output_path(FILE *output);

/* `arguments` ends with NULL, and the first is looked for on the PATH. Returns an errno value, or
 * 0. */
int via_process_start(via_process *process, const char *const *arguments, FILE *output);

/* Does not block. Returns how many bytes it took. */
size_t via_process_write(via_process *process, const void *bytes, size_t size);
void via_process_end_input(via_process *process);

/* Collects what it prints. True if it has ended, or has made room in an input that was full. It may
 * return early. */
bool via_process_wait(via_process *process, uint32_t limit_ms);

/* The processor time that it has used, or 0 if that is unknown. */
uint64_t via_process_time_ns(const via_process *process);

/* Kills it and its children unless it has ended. False if its exit status is known, and is a
 * failure. One that was never started, or was stopped before, is accepted. */
bool via_process_stop(via_process *process);

#endif
