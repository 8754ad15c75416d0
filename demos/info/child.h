/* A child process that sends JSON values to its parent, so that a driver which crashes or hangs in
 * it becomes an error. The parent must not have started a driver, as none survives a fork. */
#ifndef DEMOS_INFO_CHILD_H
#define DEMOS_INFO_CHILD_H

#include <viaduct/base.h>

#include <cjson/cJSON.h>
#include <sys/types.h>

typedef struct child {
    pid_t process; /* 0 while there is none */
    int pipe;
} child;

/* Runs `body` in a new process, which then ends. */
via_status child_start(child *started, void (*body)(int pipe, void *state), void *state);

/* For `body`. It ends the process if the value is NULL or cannot be sent. */
void child_send(int pipe, const cJSON *value);

/* The caller frees the value. After a failure the child is gone, and the message says "crashed",
 * "hung" or "ended", with the details. */
via_status child_receive(child *child, uint32_t limit_seconds, cJSON **value);

/* Kills the process, if there is one. */
void child_stop(child *child);

#endif
