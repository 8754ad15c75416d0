#include "view/web/flow.h"

#include "base/common.h"
#include "os/clock.h"

/* How much longer than an idle round trip a picture may take, and what counts as quick. */
#define SLOW_NS (22 * VIA_NS_PER_MS)
#define PROMPT_NS (11 * VIA_NS_PER_MS)
#define PROMPT_BEFORE_RISING 15
#define SLOW_BEFORE_FALLING 3      /* fewer are a busy processor's doing as often as the link's */
#define VERY_SLOW_NS (8 * SLOW_NS) /* one such picture costs two levels */

/* A ping that waited behind pictures moves the estimate only a little. */
#define ROUND_TRIP_DECAY 16

uint32_t via_flow_send_picture(via_flow *flow, uint32_t level, uint64_t drawn_ns, uint64_t now)
{
    flow->pictures[flow->in_flight++] = (via_flight){++flow->last_id, level, drawn_ns, now};
    return flow->last_id;
}

uint32_t via_flow_send_ping(via_flow *flow, uint64_t now)
{
    flow->ping = (via_flight){.id = ++flow->last_id, .sent_ns = now};
    return flow->last_id;
}

static void measure_round_trip(via_flow *flow, uint64_t taken)
{
    uint64_t known = flow->round_trip_ns;
    flow->round_trip_ns = known == 0 || taken < known
                              ? taken
                              : known + VIA_MIN(taken - known, PROMPT_NS) / ROUND_TRIP_DECAY;
}

static void set_level(via_flow *flow, uint32_t level)
{
    flow->level = VIA_MIN(level, VIA_QUALITY_LEVELS - 1);
    flow->prompt_pictures = flow->slow_pictures = 0;
}

static void adapt(via_flow *flow, uint64_t taken)
{
    uint64_t excess = taken - VIA_MIN(taken, flow->round_trip_ns);
    flow->slow_pictures = excess > SLOW_NS ? flow->slow_pictures + 1 : 0;
    if (excess < PROMPT_NS)
        flow->prompt_pictures++;
    else if (flow->prompt_pictures != 0)
        flow->prompt_pictures--;

    if (excess > VERY_SLOW_NS)
        set_level(flow, flow->level + 2);
    else if (flow->slow_pictures == SLOW_BEFORE_FALLING)
        set_level(flow, flow->level + 1);
    else if (flow->prompt_pictures == PROMPT_BEFORE_RISING)
        set_level(flow, VIA_MAX(flow->level, 1) - 1);
}

void via_flow_receive(via_flow *flow, uint32_t id, uint64_t held_ns, uint64_t now)
{
    if (id != 0 && id == flow->ping.id) {
        measure_round_trip(flow, now - flow->ping.sent_ns);
        flow->ping.id = 0;
    }

    for (uint32_t i = 0; i < flow->in_flight; i++) {
        via_flight picture = flow->pictures[i];
        if (picture.id != id)
            continue;

        flow->in_flight -= i + 1;
        memmove(flow->pictures, flow->pictures + i + 1, flow->in_flight * sizeof picture);
        if (picture.level != VIA_LOSSLESS)
            flow->delay_ns = now - picture.drawn_ns;
        if (picture.level == flow->level)
            adapt(flow, now - VIA_MIN(picture.sent_ns + held_ns, now));
        return;
    }
}
