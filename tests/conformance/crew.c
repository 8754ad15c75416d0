#include "crew.h"

#include "support/text.h"

#define MOST_MEMBERS 8

static void *run_member(void *argument)
{
    crew_member *member = argument;
    member->status = member->work(member);
    VIA_FORMAT(member->message, "%s", via_error_message());
    return NULL;
}

via_status crew_run(trial *trial, uint32_t count, via_status (*work)(const crew_member *member),
                    via_status (*lead)(const crew_member *member), void *shared)
{
    crew_member members[MOST_MEMBERS];
    CHECK(count <= MOST_MEMBERS);
    for (uint32_t i = 0; i < count; i++) {
        members[i] = (crew_member){.work = work, .trial = trial, .shared = shared, .index = i};
        VIA_TRY(trial_stream(trial, &members[i].stream));
    }

    uint32_t started = 0;
    while (started < count &&
           pthread_create(&members[started].thread, NULL, run_member, &members[started]) == 0)
        started++;

    crew_member leader = {
        .trial = trial, .stream = trial->stream, .shared = shared, .index = count};
    via_status status = VIA_NO_MEMORY("a thread");
    if (started == count)
        status = lead(&leader);
    for (uint32_t i = 0; i < started; i++) {
        pthread_join(members[i].thread, NULL);
        if (members[i].status != VIA_OK)
            status = via_error_set(members[i].status, "thread %u: %s", i, members[i].message);
    }
    return status;
}
