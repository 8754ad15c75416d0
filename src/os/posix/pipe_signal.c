#include "os/pipe_signal.h"

#include "os/mutex.h"

#include <signal.h>
#include <stddef.h>

void via_pipe_signal_preserve(void (*run)(void *user), void *user)
{
    static via_mutex lock;
    struct sigaction before;
    via_mutex_lock(&lock);
    (void)sigaction(SIGPIPE, NULL, &before);
    run(user);
    (void)sigaction(SIGPIPE, &before, NULL);
    via_mutex_unlock(&lock);
}
