#include "interop/cpu/side.h"

#include "base/common.h"
#include "base/text.h"
#include "interop/cpu/image.h"
#include "interop/memory/host.h"
#include "os/clock.h"
#include "os/mutex.h"
#include "os/system.h"
#include "os/thread.h"

#include <stdalign.h>
#include <string.h>

#define MOST_STREAMS 256                    /* of the caller's */
#define STREAM_COUNT (2 * MOST_STREAMS + 2) /* with the default stream and the bridge's own */
#define MOST_CALLS 1024                     /* past this, the caller's wait for room */
#define MEMORY_ALIGNMENT 256

typedef struct cpu_side cpu_side;

typedef struct queued_call {
    struct queued_call *next;
    via_host_function function;
    alignas(max_align_t) unsigned char arguments[VIA_MAX_CALL_ARGUMENTS];
} queued_call;

/* The counts are not reset when the slot is reused, so an event stays valid after its stream ends.
 */
typedef struct cpu_stream {
    cpu_side *side;
    uint64_t id; /* 0 while the slot is free */
    queued_call *first;
    queued_call *last;
    uint64_t queued;
    uint64_t finished;
    bool stopping;
    via_thread worker;
    via_condition changed;
} cpu_stream;

struct via_event {
    cpu_stream *stream;
    uint64_t finished;
};

struct cpu_side {
    via_compute_side base;
    uint32_t timeout_ms;
    via_mutex lock; /* guards every stream */
    uint64_t streams_made;
    cpu_stream streams[STREAM_COUNT]; /* the first is the default */
};

static cpu_side *cpu_of(via_compute_side *side)
{
    return (cpu_side *)side;
}

static cpu_stream *stream_of(via_compute_side *side, via_stream stream)
{
    return stream ? stream : &cpu_of(side)->streams[0];
}

static void *run_worker(void *argument)
{
    cpu_stream *stream = argument;
    via_mutex *lock = &stream->side->lock;

    via_mutex_lock(lock);
    while (!stream->stopping || stream->finished < stream->queued) {
        if (stream->finished == stream->queued) {
            via_condition_wait(&stream->changed, lock);
            continue;
        }

        queued_call *call = stream->first;
        via_mutex_unlock(lock);
        call->function(call->arguments);
        via_mutex_lock(lock);

        stream->first = call->next;
        via_free(call);
        stream->finished++;
        via_condition_broadcast(&stream->changed);
    }
    via_mutex_unlock(lock);
    return NULL;
}

static via_status start_stream(cpu_side *cpu, via_stream *started)
{
    cpu_stream *stream = cpu->streams;
    while (stream < cpu->streams + STREAM_COUNT && stream->id != 0)
        stream++;
    if (stream == cpu->streams + STREAM_COUNT)
        return VIA_FAIL(VIA_ERROR_LIMIT, "the CPU side has no more streams; destroy one first");

    stream->stopping = false;
    if (!via_thread_create(&stream->worker, run_worker, stream))
        return VIA_NO_MEMORY("a stream's thread");

    stream->id = ++cpu->streams_made;
    *started = stream;
    return VIA_OK;
}

static via_status stream_create(via_compute_side *side, via_stream *stream)
{
    cpu_side *cpu = cpu_of(side);
    via_mutex_lock(&cpu->lock);
    via_status status = start_stream(cpu, stream);
    via_mutex_unlock(&cpu->lock);
    return status;
}

static void stream_destroy(via_compute_side *side, via_stream handle)
{
    cpu_side *cpu = cpu_of(side);
    cpu_stream *stream = stream_of(side, handle);

    via_mutex_lock(&cpu->lock);
    stream->stopping = true;
    via_condition_broadcast(&stream->changed);
    via_mutex_unlock(&cpu->lock);

    via_thread_join(stream->worker);
    stream->id = 0;
}

static via_status stream_identify(via_compute_side *side, via_stream handle, uint64_t *id)
{
    const cpu_side *cpu = cpu_of(side);
    const cpu_stream *stream = stream_of(side, handle);
    uintptr_t offset = (uintptr_t)stream - (uintptr_t)cpu->streams;

    if (offset >= sizeof cpu->streams || offset % sizeof *stream != 0 || stream->id == 0)
        return VIA_FAIL(VIA_ERROR_INVALID_STREAM,
                        "the bridge computes on the CPU, so a stream must be NULL or a live one "
                        "from its via_stream_create");
    *id = stream->id;
    return VIA_OK;
}

static via_status stream_query(via_compute_side *side, via_stream handle, bool *idle)
{
    const cpu_stream *stream = stream_of(side, handle);
    via_mutex_lock(&cpu_of(side)->lock);
    *idle = stream->finished == stream->queued;
    via_mutex_unlock(&cpu_of(side)->lock);
    return VIA_OK;
}

static via_status stream_call(via_compute_side *side, via_stream handle, via_host_function function,
                              const void *arguments, size_t size)
{
    cpu_stream *stream = stream_of(side, handle);
    queued_call *call = VIA_ALLOCATE(1, sizeof *call);
    if (!call)
        return VIA_NO_MEMORY("a stream's call");
    call->function = function;
    if (size != 0)
        memcpy(call->arguments, arguments, size);

    via_mutex_lock(&cpu_of(side)->lock);
    *(stream->first ? &stream->last->next : &stream->first) = call;
    stream->last = call;
    stream->queued++;
    via_condition_broadcast(&stream->changed);
    via_mutex_unlock(&cpu_of(side)->lock);
    return VIA_OK;
}

/* Waits until the event has happened, or until that time. The side's lock is held. */
static bool await_event(via_event event, uint64_t until_ns)
{
    while (event.stream->finished < event.finished && via_clock_ns() < until_ns)
        via_condition_wait_until(&event.stream->changed, &event.stream->side->lock, until_ns);
    return event.stream->finished >= event.finished;
}

static via_status stream_throttle(via_compute_side *side, via_stream handle)
{
    cpu_side *cpu = cpu_of(side);
    cpu_stream *stream = stream_of(side, handle);
    via_mutex_lock(&cpu->lock);
    bool room = stream->queued - stream->finished < MOST_CALLS ||
                await_event((via_event){stream, stream->queued - MOST_CALLS + 1},
                            via_clock_ns() + cpu->timeout_ms * VIA_NS_PER_MS);
    via_mutex_unlock(&cpu->lock);
    if (!room)
        return VIA_FAIL(VIA_ERROR_TIMEOUT,
                        "waited %u ms for room in a stream that has %d calls queued",
                        cpu->timeout_ms, MOST_CALLS);
    return VIA_OK;
}

static via_status event_create(via_compute_side *side, via_event **event)
{
    *event = VIA_ALLOCATE(1, sizeof **event);
    if (!*event)
        return VIA_NO_MEMORY("an event");
    **event = (via_event){stream_of(side, NULL), 0};
    return VIA_OK;
}

static void event_destroy(via_compute_side *side, via_event *event)
{
    (void)side;
    via_free(event);
}

static via_status event_record(via_compute_side *side, via_event *event, via_stream handle)
{
    cpu_stream *stream = stream_of(side, handle);
    via_mutex_lock(&cpu_of(side)->lock);
    *event = (via_event){stream, stream->queued};
    via_mutex_unlock(&cpu_of(side)->lock);
    return VIA_OK;
}

static via_status event_query(via_compute_side *side, via_event *event, bool *reached)
{
    via_mutex_lock(&cpu_of(side)->lock);
    *reached = event->stream->finished >= event->finished;
    via_mutex_unlock(&cpu_of(side)->lock);
    return VIA_OK;
}

static void run_event_wait(const void *arguments)
{
    const via_event *event = arguments;
    via_mutex *lock = &event->stream->side->lock;

    via_mutex_lock(lock);
    (void)await_event(*event, UINT64_MAX);
    via_mutex_unlock(lock);
}

static void event_sleep(via_compute_side *side, const via_event *event, via_mutex *lock,
                        uint64_t until_ns)
{
    via_event copy = *event;
    via_mutex_unlock(lock);
    via_mutex_lock(&cpu_of(side)->lock);
    (void)await_event(copy, until_ns);
    via_mutex_unlock(&cpu_of(side)->lock);
    via_mutex_lock(lock);
}

static via_status event_wait(via_compute_side *side, via_event *event, via_stream stream)
{
    return stream_call(side, stream, run_event_wait, event, sizeof *event);
}

static via_status memory_create(via_compute_side *side, size_t size, void **memory)
{
    *memory = size <= side->memory ? via_host_allocate_aligned(MEMORY_ALIGNMENT, size) : NULL;
    if (!*memory)
        return VIA_FAIL(VIA_ERROR_OUT_OF_MEMORY, "%.0f MiB do not fit in %.0f MiB of host memory",
                        (double)size / VIA_MEBIBYTE, (double)side->memory / VIA_MEBIBYTE);
    return VIA_OK;
}

static void memory_destroy(via_compute_side *side, void *memory)
{
    (void)side;
    via_host_free_aligned(memory);
}

typedef struct byte_job {
    void *to;
    const void *from; /* NULL for zeros */
    size_t size;
} byte_job;

static void run_bytes(const void *arguments)
{
    const byte_job *job = arguments;
    if (job->from)
        memcpy(job->to, job->from, job->size);
    else
        memset(job->to, 0, job->size);
}

static via_status memory_copy(via_compute_side *side, void *to, const void *from, size_t size,
                              via_stream stream)
{
    return stream_call(side, stream, run_bytes, &(byte_job){to, from, size}, sizeof(byte_job));
}

static via_status memory_zero(via_compute_side *side, void *memory, size_t size, via_stream stream)
{
    return memory_copy(side, memory, NULL, size, stream);
}

static via_status memory_copy_now(via_compute_side *side, void *to, const void *from, size_t size,
                                  via_stream stream)
{
    (void)side;
    (void)stream;
    memcpy(to, from, size);
    return VIA_OK;
}

static via_status enter(via_compute_side *side)
{
    (void)side;
    return VIA_OK;
}

static void leave(via_compute_side *side)
{
    (void)side;
}

static void destroy(via_compute_side *side)
{
    cpu_side *cpu = cpu_of(side);
    if (cpu->streams[0].id != 0)
        stream_destroy(side, NULL);

    via_free(cpu);
}

static const via_compute_ops cpu_ops = {
    .destroy = destroy,
    .enter = enter,
    .leave = leave,
    .stream_create = stream_create,
    .stream_destroy = stream_destroy,
    .stream_identify = stream_identify,
    .stream_query = stream_query,
    .stream_call = stream_call,
    .stream_throttle = stream_throttle,
    .event_create = event_create,
    .event_destroy = event_destroy,
    .event_record = event_record,
    .event_query = event_query,
    .event_wait = event_wait,
    .event_sleep = event_sleep,
    .memory_create = memory_create,
    .memory_destroy = memory_destroy,
    .memory_zero = memory_zero,
    .memory_copy = memory_copy,
    .memory_copy_now = memory_copy_now,
    .capabilities = VIA_CAPABILITY_HOST_MEMORY | VIA_CAPABILITY_HOST_KERNELS,
    .most_streams = MOST_STREAMS,
    .owns_default_stream = true,
    .image = &via_cpu_image_ops,
};

static void describe_host(via_compute_side *side)
{
    side->units = via_processor_count();
    side->memory = via_physical_memory_size();
    VIA_FORMAT(side->name, "CPU (%u threads)", side->units);
}

via_status via_cpu_create(uint32_t timeout_ms, via_compute_side **side)
{
    cpu_side *cpu = VIA_ALLOCATE(1, sizeof *cpu);
    if (!cpu)
        return VIA_NO_MEMORY("the CPU side");

    cpu->base.ops = &cpu_ops;
    cpu->timeout_ms = timeout_ms;
    describe_host(&cpu->base);
    for (uint32_t i = 0; i < STREAM_COUNT; i++)
        cpu->streams[i].side = cpu;

    via_stream default_stream = NULL;
    via_status status = stream_create(&cpu->base, &default_stream);
    if (status == VIA_OK)
        *side = &cpu->base;
    else
        destroy(&cpu->base);
    return status;
}
