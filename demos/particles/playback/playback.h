/* The files that the particle demo shows: which frame is due, and which attribute colours it. */
#ifndef DEMOS_PARTICLES_PLAYBACK_PLAYBACK_H
#define DEMOS_PARTICLES_PLAYBACK_PLAYBACK_H

#include "demos/particles/models/still.h"
#include "demos/particles/playback/colour_scale.h"
#include "demos/particles/playback/loader.h"

/* A zeroed one has no file, and the calls below do nothing to it. It must not move. */
typedef struct playback {
    const options *options;
    loader loader;
    uint64_t frame_count; /* of the series that plays; 1 for a single frame */
    snapshot shown;       /* its scene, if it has one, is what a simulation starts from */
    snapshot_key wanted;
    double caught_up; /* when those two were last the same */
    bool has_been_drawn;
    bool loads_ahead;

    cJSON *choices; /* the names of the attributes that the user can cycle through */
    bool can_cycle;
    const char *asked;         /* the one of those that --colour-by names, or NULL */
    attribute_summary summary; /* of the shown attribute, over the frames seen so far */

    double rate; /* frames a second, where the window sets the pace */
    double due;  /* when the next one is */

    cJSON *warnings; /* those that have been printed */

    uint32_t *colours; /* in compute memory, on the current bridge */
    size_t colour_capacity;
} playback;

/* Reads the first frame to show, and prints its warnings. Close it after a failure too. */
via_status playback_open(const options *options, playback *playback);
void playback_close(playback *playback);

static inline bool playback_is_series(const playback *playback)
{
    return playback->frame_count > 1;
}

/* How many frames a series moves on at a time. */
static inline int64_t playback_stride(const playback *playback)
{
    return (int64_t)VIA_MAX(playback->options->steps, 1);
}

/* For each new bridge, before the calls below. `plays_on` is false if one picture is all. */
void playback_start(playback *playback, bool plays_on);

/* Asks for another frame of a series, which wraps round at both ends. */
void playback_step(playback *playback, int64_t frames);

/* Asks for the next attribute. After the last one it returns false, and none is shown. */
bool playback_next_attribute(playback *playback);

/* Once for each picture: moves a series on, and takes what has been loaded. With `paced` the clock
 * decides and nothing waits; otherwise each picture gets the next frame. */
via_status playback_update(playback *playback, model *model, bool paused, bool paced,
                           bool *changed);

/* Whether what was asked for is still being read. */
static inline bool playback_is_loading(const playback *playback)
{
    return !snapshot_key_is(playback->wanted, playback->shown.key);
}

static inline bool playback_has_attribute(const playback *playback)
{
    return playback->shown.key.attribute != NULL;
}

/* These two need an attribute. The second fills `colours`; with `glowing`, each point keeps the
 * strength of its own colour. */
colour_scale playback_scale(const playback *playback, via_colour_map map);
via_status playback_write_colours(playback *playback, const model *model, via_colour_map map,
                                  bool glowing);

/* Prints the warnings of the shown frame that are new. */
void playback_warn(playback *playback);

#endif
