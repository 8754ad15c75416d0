/* Threads that work for a case. */
#ifndef CONFORMANCE_CREW_H
#define CONFORMANCE_CREW_H

#include "trial.h"

#include <pthread.h>

typedef struct crew_member {
    via_status (*work)(const struct crew_member *member);
    trial *trial;
    via_stream stream;
    void *shared;
    uint32_t index;
    pthread_t thread;
    via_status status;
    char message[VIA_MESSAGE_SIZE];
} crew_member;

/* Starts `count` threads, each with a stream of its own, runs `lead` on this one and joins them.
 * Returns the first failure. */
via_status crew_run(trial *trial, uint32_t count, via_status (*work)(const crew_member *member),
                    via_status (*lead)(const crew_member *member), void *shared);

#endif
