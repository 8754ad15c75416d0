#include "io/parallel.h"

#include "base/common.h"
#include "os/system.h"
#include "os/thread.h"

#include <stdatomic.h>

#define MOST_THREADS 16

typedef struct task_queue {
    bool (*task)(const void *user, size_t index);
    const void *user;
    size_t count;
    atomic_size_t next;
    atomic_bool failed;
} task_queue;

static void *run_tasks(void *argument)
{
    task_queue *queue = argument;
    for (size_t index = queue->next++; index < queue->count && !queue->failed;
         index = queue->next++) {
        if (!queue->task(queue->user, index))
            queue->failed = true;
    }
    return NULL;
}

bool io_parallel(size_t count, bool (*task)(const void *user, size_t index), const void *user)
{
    task_queue queue = {.task = task, .user = user, .count = count};
    via_thread threads[MOST_THREADS];
    size_t wanted = count > 1 ? VIA_MIN(VIA_MIN(count, MOST_THREADS), via_processor_count()) : 1;
    size_t started = 0;
    while (started + 1 < wanted && via_thread_create(&threads[started], run_tasks, &queue))
        started++;

    (void)run_tasks(&queue);
    while (started != 0)
        via_thread_join(threads[--started]);
    return !queue.failed;
}
