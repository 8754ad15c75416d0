/* What every demo does round its frames: the view, the keys, the frame count and the output. */
#ifndef DEMOS_APP_APP_H
#define DEMOS_APP_APP_H

#include "demos/app/options.h"

#include <viaduct/recorder.h>

#include <cjson/cJSON.h>

#define STAGE_KEYS 64

typedef struct stage {
    const options *options;
    const char *name;
    via_view *view;
    via_bridge *bridge;
    const char *output;     /* NULL if no picture is written */
    via_recorder *recorder; /* if that is every frame */
    bool wants_screenshot;
    bool ending;
    char default_output[64];
    uint64_t frame_limit;    /* 0 for none */
    uint64_t earlier_frames; /* on bridges that were lost */
    via_camera earlier_camera;
    via_camera home;
    bool paused;
    uint32_t keys[STAGE_KEYS]; /* pressed since the frame before */
    size_t key_count;
    size_t keys_read;
    double start;
    double seconds;
    double title_time;
    uint64_t title_frames;
} stage;

typedef struct stage_show {
    const char *name;
    uint32_t timeout_ms;
    /* Makes all that it needs on the stage's bridge. It runs again, on a new one, if that
     * is lost. */
    via_status (*play)(stage *stage, void *user);
    void *user;
} stage_show;

/* Without a display it says so, goes headless and writes NAME.png. */
via_status stage_run(const options *options, stage_show show);

/* Starts the clock. The camera as it stands is the one that R returns to. */
void stage_start(stage *stage);

/* Handles input. False when the run is over: by the frame limit, the user or Ctrl-C. */
bool stage_next_frame(stage *stage);

/* The frame's next key press, or VIA_KEY_NONE. */
uint32_t stage_next_key(stage *stage);

static inline bool stage_is_recording(const stage *stage)
{
    return stage->recorder != NULL;
}

/* After each via_view_draw: records the frame, and takes a screenshot if one was asked for. */
via_status stage_keep_frame(stage *stage);

/* Stops the clock once the last frame is done, and writes the picture. */
via_status stage_finish(stage *stage);

uint64_t stage_frames(const stage *stage);

/* The fields and the line that every demo reports. */
cJSON *stage_json(const stage *stage, uint64_t count);
void stage_print(const stage *stage, uint64_t count);

#endif
