/* The ledger against its model. */
#include "base/random.h"
#include "interop/rules/semaphore_ledger.h"
#include "tests/unit/ledger_model.h"
#include "tests/unit/unit.h"

#define MOST_CHOICES 64
#define DEEPEST 12
#define RANDOM_RUNS 100

typedef struct alphabet {
    model_call calls[MOST_CHOICES];
    uint32_t count;
} alphabet;

/* Every verb on two executors, for one resource or for each of two and for both. */
static alphabet make_alphabet(uint32_t resources)
{
    static const model_call batches[] = {
        {.count = 1, .resources = {0}},
        {.count = 1, .resources = {1}, .intent = VIA_READ},
        {.count = 2, .resources = {1, 0}, .intent = VIA_DISCARD},
    };

    alphabet letters = {0};
    for (model_verb verb = 0; verb < MODEL_VERBS; verb++) {
        bool hands_over = verb < MODEL_COMMIT;
        for (uint32_t batch = 0; batch < resources + (resources > 1 && hands_over); batch++) {
            for (uint32_t executor = 0; executor <= hands_over; executor++) {
                model_call *call = &letters.calls[letters.count++];
                *call = batches[batch];
                call->verb = verb;
                call->executor = executor;
            }
        }
    }
    return letters;
}

/* Tries every call after every sequence of legal ones. A refusal changes nothing, so sequences
 * with refusals in them are covered too. Returns how many legal sequences have the full depth. */
static uint64_t search(uint32_t resources, uint32_t depth, model_transport transport)
{
    static model models[DEEPEST + 1];
    alphabet letters = make_alphabet(resources);
    uint32_t next[DEEPEST + 1] = {0};
    uint64_t sequences = 0;
    model_start(&models[0], transport);
    models[1] = models[0];

    for (uint32_t level = 1; level > 0;) {
        if (next[level] == letters.count) {
            if (--level > 0)
                models[level] = models[level - 1];
        } else if (!model_run(&models[level], &letters.calls[next[level]++])) {
            continue;
        } else if (level == depth) {
            sequences++;
            models[level] = models[level - 1];
        } else {
            next[++level] = 0;
            models[level] = models[level - 1];
        }
    }
    return sequences;
}

static void every_sequence_on_one_resource(void **state)
{
    (void)state;
    assert_true(search(1, 10, MODEL_TIMELINES) > 100000);
    assert_true(search(1, 9, MODEL_STAGED) > 30000);
    assert_true(search(1, 9, MODEL_BINARY) > 30000);
}

static void every_sequence_on_two_resources(void **state)
{
    (void)state;
    assert_true(search(2, 6, MODEL_TIMELINES) > 100000);
    assert_true(search(2, 5, MODEL_STAGED) > 30000);
    assert_true(search(2, 5, MODEL_BINARY) > 30000);
}

static model_call random_call(uint64_t *random, uint32_t resources, uint32_t executors)
{
    model_call call;
    call.verb = via_random_below(random, MODEL_VERBS);
    call.executor = via_random_below(random, executors);
    call.count = via_random_below(random, 4) != 0 ? 1 : 2 + via_random_below(random, 2);
    call.intent = via_random_below(random, VIA_DISCARD + 1);
    for (size_t i = 0; i < VIA_COUNT(call.resources); i++)
        call.resources[i] = via_random_below(random, resources);
    return call;
}

static void long_random_sequences(void **state)
{
    (void)state;
    static model subject;
    for (uint64_t seed = 0; seed < RANDOM_RUNS; seed++) {
        uint64_t random = seed;
        uint32_t resources = 1 + via_random_below(&random, MODEL_RESOURCES);
        uint32_t executors = 1 + via_random_below(&random, MODEL_STREAMS);
        model_start(&subject, seed % MODEL_TRANSPORTS);

        uint32_t applied = 0;
        for (uint32_t i = 0; i < MODEL_MOST_CALLS; i++) {
            model_call call = random_call(&random, resources, executors);
            applied += model_run(&subject, &call);
        }
        assert_true(applied > MODEL_MOST_CALLS / 8);
    }
}

static void a_ninth_open_use_is_refused(void **state)
{
    (void)state;
    static model subject;
    model_start(&subject, MODEL_TIMELINES);
    for (uint32_t i = 0; i <= VIA_GRAPHICS_TIMELINES; i++)
        assert_int_equal(model_run(&subject, &(model_call){MODEL_BEGIN, 0, 1, {i}, VIA_READ}),
                         i < VIA_GRAPHICS_TIMELINES);
}

static void a_timeline_rises_within_the_devices_limit(void **state)
{
    (void)state;
    via_semaphore_entry entry = {.timeline = true, .value = 5, .largest_step = 10};
    via_semaphore_entry after;
    assert_int_equal(via_ledger_plan_semaphore(entry, true, 15, &after), VIA_OK);
    assert_int_equal(via_ledger_plan_semaphore(entry, true, 16, &after), VIA_ERROR_OUT_OF_RANGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_timeline_rises_within_the_devices_limit),
        cmocka_unit_test(every_sequence_on_one_resource),
        cmocka_unit_test(every_sequence_on_two_resources),
        cmocka_unit_test(long_random_sequences),
        cmocka_unit_test(a_ninth_open_use_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
