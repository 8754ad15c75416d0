/* A simple model to check the ledger against. It knows the rules as a table, and carries each plan
 * out on vector clocks to see whether every access really comes after the one before it. */
#ifndef UNIT_LEDGER_MODEL_H
#define UNIT_LEDGER_MODEL_H

#include "interop/rules/ledger.h"

enum {
    MODEL_RESOURCES = 10,
    MODEL_STREAMS = 10, /* more than there are timelines */
    MODEL_QUEUES = 10,
    MODEL_EXECUTORS = 1 + MODEL_STREAMS + MODEL_QUEUES, /* the internal stream is the first */
    MODEL_MOST_CALLS = 4000,
};

typedef enum model_verb {
    MODEL_MAP,
    MODEL_UNMAP,
    MODEL_BEGIN,
    MODEL_COMMIT, /* the use that holds the first resource */
    MODEL_CANCEL,
    MODEL_FINISH, /* the host sees that the first resource's work has ended */
    MODEL_VERBS,
} model_verb;

typedef enum model_transport {
    MODEL_TIMELINES,
    MODEL_STAGED,
    MODEL_BINARY,
    MODEL_TRANSPORTS,
} model_transport;

typedef struct model_call {
    model_verb verb;
    uint32_t executor; /* among the streams or the queues */
    uint32_t count;
    uint32_t resources[3];
    via_intent intent;
} model_call;

/* For each executor, how many of its steps are known to have ended. */
typedef struct model_clock {
    uint16_t steps[MODEL_EXECUTORS];
} model_clock;

typedef struct model_resource {
    via_state state;
    uint32_t holder; /* the executor that mapped it, or the first resource of its use */
    model_clock last_access;
    bool current[2]; /* by side: that side's copy has the latest contents */
    model_call use;  /* these two are kept with the first resource of an open use */
    via_plan plan;
} model_resource;

/* Plain data, so that a search can copy it to go back. */
typedef struct model {
    via_ledger ledger;
    via_entry entries[MODEL_RESOURCES];
    model_resource resources[MODEL_RESOURCES];
    model_clock clocks[MODEL_EXECUTORS];
    model_clock finished;
    uint64_t sync_points[VIA_TIMELINES];
    uint32_t open_uses;
} model;

void model_start(model *model, model_transport transport);

/* Makes the call on the ledger and the model, and fails the test if they disagree. False if the
 * call was refused or did not apply. */
bool model_run(model *model, const model_call *call);

#endif
