#include "mpi/collectives.h"

#include "base/text.h"
#include "os/clock.h"
#include "os/thread.h"

#include <stdlib.h>

#define ROLL_CALL_TAG 32167
#define ROLL_CALL_MS 1000
#define MOST_NAMED 16
#define BUSY_NS (50 * VIA_NS_PER_MS) /* MPI moves data only while it is polled */
#define PAUSE_NS (100 * VIA_NS_PER_US)
#define TOP_BIT (UINT64_C(1) << 63)

/* A reduction's kind is CALL_REDUCE plus its via_reduction. */
enum {
    CALL_BROADCAST = 1,
    CALL_ANNOUNCE,
    CALL_EXCHANGE,
    CALL_REDUCE
};
#define CALL_KINDS 8

via_status via_mpi_reserve(via_mpi_group *group, via_host_use use, size_t size, void **memory)
{
    via_host_scratch *scratch = &group->host[use];
    if (group->loss.status != VIA_OK)
        return VIA_FAIL(group->loss.status, "%s", group->loss.message);
    if (!scratch->memory || size > scratch->size) {
        free(scratch->memory);
        scratch->size = size + size / 2 + 1;
        scratch->memory = malloc(scratch->size);
    }
    *memory = scratch->memory;
    return *memory ? VIA_OK : VIA_NO_MEMORY("an exchange between ranks");
}

static via_status lose(via_mpi_group *group, via_status status)
{
    group->loss.status = status;
    VIA_FORMAT(group->loss.message, "%s", via_error_message());
    group->base.failure_is_shared = true;
    return status;
}

via_status via_mpi_check(via_mpi_group *group, int result)
{
    if (result == MPI_SUCCESS)
        return VIA_OK;

    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    (void)MPI_Error_string(result, text, &length);
    return lose(group, VIA_FAIL(VIA_ERROR_DRIVER, "MPI failed on rank %u: %s",
                                group->base.info.rank, text));
}

/* A rank that has answered the roll call, or -1. */
static int find_answer(const via_mpi_group *group)
{
    int found = 0;
    int size = 0;
    MPI_Status status;
    (void)MPI_Iprobe(MPI_ANY_SOURCE, ROLL_CALL_TAG, group->communicator, &found, &status);
    if (found)
        (void)MPI_Get_count(&status, MPI_BYTE, &size);
    return found && size == 0 ? status.MPI_SOURCE : -1;
}

/* Returns how many ranks stay silent. */
static uint32_t call_roll(const via_mpi_group *group, bool *present)
{
    const via_group_info *info = &group->base.info;
    for (uint32_t rank = 0; rank < info->size; rank++) {
        MPI_Request request;
        if (rank != info->rank && MPI_Isend(NULL, 0, MPI_BYTE, (int)rank, ROLL_CALL_TAG,
                                            group->communicator, &request) == MPI_SUCCESS)
            (void)MPI_Request_free(&request);
    }

    /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): the requests have been freed */
    uint32_t missing = info->size - 1;
    via_deadline deadline = via_deadline_after(ROLL_CALL_MS);
    for (int rank;
         missing != 0 && ((rank = find_answer(group)) >= 0 || via_deadline_pause(&deadline));) {
        if (rank < 0)
            continue;
        (void)MPI_Recv(NULL, 0, MPI_BYTE, rank, ROLL_CALL_TAG, group->communicator,
                       MPI_STATUS_IGNORE);
        missing -= !present[rank];
        present[rank] = true;
    }
    return missing;
}

/* A collective does not tell who is missing. So every waiting rank writes to all the others, as
 * soon as its own time is up or it hears from one whose time is. */
static via_status name_missing_ranks(const via_mpi_group *group)
{
    const via_group_info *info = &group->base.info;
    bool *present = calloc(info->size, sizeof *present);
    if (!present)
        return VIA_FAIL(VIA_ERROR_TIMEOUT, "waited %u ms for the other ranks",
                        group->base.timeout_ms);

    char names[VIA_MESSAGE_SIZE / 2] = "";
    uint32_t missing = call_roll(group, present);
    for (uint32_t rank = 0, named = 0; rank < info->size && named < MOST_NAMED; rank++) {
        if (!present[rank] && rank != info->rank)
            VIA_APPEND(names, "%s%u", named++ == 0 ? "" : ", ", rank);
    }
    free(present);

    if (missing > MOST_NAMED)
        VIA_APPEND(names, " and %u more", missing - MOST_NAMED);
    if (missing == 0)
        return VIA_FAIL(VIA_ERROR_TIMEOUT,
                        "the ranks gave up after %u ms, since one came late or an exchange was "
                        "that slow; raise the time limit",
                        group->base.timeout_ms);
    return VIA_FAIL(VIA_ERROR_TIMEOUT,
                    "waited %u ms for rank%s %s of %u; every rank must make the same calls",
                    group->base.timeout_ms, missing == 1 ? "" : "s", names, info->size);
}

via_status via_mpi_wait(via_mpi_group *group, int result)
{
    uint64_t start = via_clock_ns();
    for (int done = 0; result == MPI_SUCCESS;) {
        result = MPI_Test(&group->request, &done, MPI_STATUS_IGNORE);
        uint64_t waited = via_clock_ns() - start;
        if (done)
            break;
        if (waited > group->base.timeout_ms * VIA_NS_PER_MS ||
            (waited > BUSY_NS && find_answer(group) >= 0))
            return lose(group, name_missing_ranks(group));

        if (waited > BUSY_NS)
            via_clock_sleep(PAUSE_NS);
        else
            via_thread_yield();
    }
    return via_mpi_check(group, result);
}

static void count_traffic(via_mpi_group *group, size_t sent, size_t received)
{
    via_group_info *info = &group->base.info;
    info->bytes_sent += info->size > 1 ? sent : 0;
    info->bytes_received += info->size > 1 ? received : 0;
}

static via_status reduce_in_place(via_mpi_group *group, void *values, size_t count,
                                  MPI_Datatype type, MPI_Op op)
{
    count_traffic(group, count * sizeof(uint64_t), count * sizeof(uint64_t));
    return via_mpi_wait(group, MPI_Iallreduce(MPI_IN_PLACE, values, (int)count, type, op,
                                              group->communicator, &group->request));
}

static via_status share_failure(via_mpi_group *group, int rank, bool everywhere)
{
    via_failure *report = &group->report;
    VIA_TRY(via_mpi_wait(group, MPI_Ibcast(report, sizeof *report, MPI_BYTE, rank,
                                           group->communicator, &group->request)));
    group->base.failure_is_shared = true;
    return everywhere ? VIA_FAIL(report->status, "%s", report->message)
                      : VIA_FAIL(report->status, "rank %d: %s", rank, report->message);
}

/* Names the lowest rank that made one of the calls, and the lowest that did not. */
static via_status refuse_mismatch(via_mpi_group *group, bool made_it)
{
    int64_t *ranks = group->meeting;
    ranks[made_it] = -(int64_t)group->base.info.rank;
    ranks[!made_it] = INT64_MIN;
    VIA_TRY(reduce_in_place(group, ranks, 2, MPI_INT64_T, MPI_MAX));
    group->base.failure_is_shared = true;
    return VIA_FAIL(
        VIA_ERROR_INVALID_ARGUMENT,
        "ranks 0 and %d made different calls; each must make the same ones in the same "
        "order, with as many columns in its arrays, which are empty where it has no data",
        (int)-VIA_MIN(ranks[0], ranks[1]));
}

via_status via_mpi_meet(via_group *base, int64_t call, via_status status)
{
    via_mpi_group *group = (via_mpi_group *)base;
    enum {
        GREATEST_CALL,
        LEAST_CALL,
        FIRST_FAILURE,
        ANY_SUCCESS
    };
    int64_t *meeting = group->meeting;
    int ended = 0;
    (void)MPI_Finalized(&ended);
    if (ended)
        return lose(group,
                    VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                             "MPI has been finalized; close viewers and groups before that"));
    base->failure_is_shared = group->loss.status != VIA_OK;
    if (base->failure_is_shared)
        return VIA_FAIL(group->loss.status, "%s", group->loss.message);

    group->report.status = status;
    VIA_FORMAT(group->report.message, "%s", via_error_message());
    for (;;) {
        meeting[GREATEST_CALL] = call;
        meeting[LEAST_CALL] = -call;
        meeting[FIRST_FAILURE] = status != VIA_OK ? -(int64_t)base->info.rank : INT64_MIN;
        meeting[ANY_SUCCESS] = status == VIA_OK;
        VIA_TRY(reduce_in_place(group, meeting, VIA_COUNT(group->meeting), MPI_INT64_T, MPI_MAX));
        if (meeting[FIRST_FAILURE] != INT64_MIN)
            return share_failure(group, (int)-meeting[FIRST_FAILURE], !meeting[ANY_SUCCESS]);
        if (meeting[GREATEST_CALL] == -meeting[LEAST_CALL])
            return VIA_OK;

        if (meeting[GREATEST_CALL] != VIA_CALL_FINISH)
            return refuse_mismatch(group, call == meeting[GREATEST_CALL]);
        if (call != VIA_CALL_FINISH)
            VIA_TRY(via_group_finish(base));
    }
}

static via_status meet_for(via_mpi_group *group, int kind, size_t size)
{
    return via_mpi_meet(&group->base, (int64_t)size * CALL_KINDS + kind, VIA_OK);
}

/* A deferred frame may run during a meeting, and use the scratch memory. It only grows, so there
 * is room afterwards too. */
static via_status meet_and_copy(via_mpi_group *group, int kind, const void *data, size_t size,
                                void **copy)
{
    VIA_TRY(via_mpi_reserve(group, VIA_HOST_VALUES, size, copy));
    VIA_TRY(meet_for(group, kind, size));
    *copy = memcpy(group->host[VIA_HOST_VALUES].memory, data, size);
    return VIA_OK;
}

/* Some MPIs compare unsigned 64-bit integers as signed ones, so these go as signed. */
static void flip_signs(via_reduction reduction, uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count && reduction == VIA_MAX_OF_INTEGERS; i++)
        values[i] ^= TOP_BIT;
}

via_status via_mpi_reduce(via_group *base, via_reduction reduction, void *values, size_t count)
{
    via_mpi_group *group = (via_mpi_group *)base;
    MPI_Datatype types[] = {MPI_UINT64_T, MPI_INT64_T, MPI_DOUBLE};
    size_t size = count * sizeof(uint64_t);
    void *copy = NULL;
    VIA_TRY(meet_and_copy(group, CALL_REDUCE + (int)reduction, values, size, &copy));
    flip_signs(reduction, copy, count);
    VIA_TRY(reduce_in_place(group, copy, count, types[reduction],
                            reduction == VIA_SUM_OF_INTEGERS ? MPI_SUM : MPI_MAX));
    flip_signs(reduction, copy, count);
    memcpy(values, copy, size);
    return VIA_OK;
}

/* MPI counts in ints, so large messages need large units. */
static via_status create_unit(via_mpi_group *group, size_t size, MPI_Datatype *type)
{
    VIA_TRY(via_mpi_check(group, MPI_Type_contiguous((int)size, MPI_BYTE, type)));
    return via_mpi_check(group, MPI_Type_commit(type));
}

static via_status spread(via_mpi_group *group, uint32_t root, void *memory, size_t count,
                         size_t unit)
{
    MPI_Datatype type;
    VIA_TRY(create_unit(group, unit, &type));
    bool sends = group->base.info.rank == root;
    count_traffic(group, sends ? count * unit : 0, sends ? 0 : count * unit);
    VIA_TRY(via_mpi_wait(group, MPI_Ibcast(memory, (int)count, type, (int)root, group->communicator,
                                           &group->request)));
    return via_mpi_check(group, MPI_Type_free(&type));
}

via_status via_mpi_broadcast(via_group *base, uint32_t root, void *data, size_t size)
{
    via_mpi_group *group = (via_mpi_group *)base;
    void *copy = NULL;
    VIA_TRY(meet_and_copy(group, CALL_BROADCAST, data, size, &copy));
    VIA_TRY(spread(group, root, copy, size, 1));
    memcpy(data, copy, size);
    return VIA_OK;
}

via_status via_mpi_spread(via_mpi_group *group, uint32_t root, void *memory, size_t count,
                          size_t unit)
{
    VIA_TRY(meet_for(group, CALL_BROADCAST, count * unit));
    return spread(group, root, memory, count, unit);
}

via_status via_mpi_announce(via_mpi_group *group, via_parcels outgoing, via_parcels incoming)
{
    uint32_t size = group->base.info.size;
    VIA_TRY(meet_for(group, CALL_ANNOUNCE, 0));
    count_traffic(group, size * sizeof(int), size * sizeof(int));
    VIA_TRY(via_mpi_wait(group, MPI_Ialltoall(outgoing.counts, 1, MPI_INT, incoming.counts, 1,
                                              MPI_INT, group->communicator, &group->request)));

    outgoing.starts[0] = incoming.starts[0] = 0;
    for (uint32_t rank = 0; rank < size; rank++) {
        outgoing.starts[rank + 1] = outgoing.starts[rank] + outgoing.counts[rank];
        incoming.starts[rank + 1] = incoming.starts[rank] + incoming.counts[rank];
    }
    return VIA_OK;
}

via_status via_mpi_exchange(via_mpi_group *group, via_parcels outgoing, via_parcels incoming,
                            size_t unit)
{
    uint32_t size = group->base.info.size;
    MPI_Datatype type;
    VIA_TRY(meet_for(group, CALL_EXCHANGE, unit));
    VIA_TRY(create_unit(group, unit, &type));
    count_traffic(group, (size_t)outgoing.starts[size] * unit,
                  (size_t)incoming.starts[size] * unit);
    VIA_TRY(
        via_mpi_wait(group, MPI_Ialltoallv(outgoing.memory, outgoing.counts, outgoing.starts, type,
                                           incoming.memory, incoming.counts, incoming.starts, type,
                                           group->communicator, &group->request)));
    return via_mpi_check(group, MPI_Type_free(&type));
}
