/* One client's flow control, and the quality that its link can carry. It is pure: the caller gives
 * the time, in nanoseconds. A zeroed one is ready. */
#ifndef VIA_VIEW_WEB_FLOW_H
#define VIA_VIEW_WEB_FLOW_H

#include <stdbool.h>
#include <stdint.h>

#define VIA_PICTURES_IN_FLIGHT 2
#define VIA_QUALITY_LEVELS 9 /* 0 is the best */
#define VIA_FIRST_LEVEL 2    /* until the link is known */
#define VIA_LOSSLESS UINT32_MAX

typedef struct via_flight {
    uint32_t id;
    uint32_t level; /* or VIA_LOSSLESS */
    uint64_t drawn_ns;
    uint64_t sent_ns;
} via_flight;

typedef struct via_flow {
    uint32_t last_id;
    via_flight pictures[VIA_PICTURES_IN_FLIGHT]; /* the oldest first */
    uint32_t in_flight;
    via_flight ping; /* its id is 0 once it has been answered */

    uint32_t level;
    uint32_t prompt_pictures; /* lately, at this level */
    uint32_t slow_pictures;   /* in a row */
    uint64_t round_trip_ns;   /* of the idle link; 0 until it is known */
    uint64_t delay_ns;        /* of the latest frame, from its drawing to its receipt */
} via_flow;

/* Both return the message's id. A picture needs room. */
uint32_t via_flow_send_picture(via_flow *flow, uint32_t level, uint64_t drawn_ns, uint64_t now);
uint32_t via_flow_send_ping(via_flow *flow, uint64_t now);

/* A picture's receipt also covers those before it. An unknown id is ignored. `held_ns` is how long
 * the client took to show it, which is not the link's doing. */
void via_flow_receive(via_flow *flow, uint32_t id, uint64_t held_ns, uint64_t now);

#endif
