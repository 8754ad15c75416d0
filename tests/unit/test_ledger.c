/* The ledger against its model. */
#include "base/random.h"
#include "interop/rules/semaphore_ledger.h"
#include "tests/unit/ledger_model.h"
#include "tests/unit/unit.h"

#define MOST_CHOICES 64
#define DEEPEST 12
#define RANDOM_RUNS 200

typedef struct alphabet {
    model_call calls[MOST_CHOICES];
    uint32_t count;
} alphabet;

static void add_letter(alphabet *letters, model_call call, model_verb verb, uint32_t executor)
{
    call.verb = verb;
    call.executor = executor;
    letters->calls[letters->count++] = call;
}

/* Every verb for each of the batches, with the hand-overs on two executors. */
static alphabet make_alphabet(const model_call *batches, size_t count)
{
    alphabet letters = {0};
    for (size_t i = 0; i < count; i++) {
        bool repeats = i != 0 && (batches[i].count > 1 || batches[i].resources[0] == 0);
        bool same_resources = repeats && batches[i].count == 1;
        for (model_verb verb = 0; verb < MODEL_VERBS; verb++) {
            if (verb >= MODEL_COMMIT ? repeats : verb == MODEL_UNMAP && same_resources)
                continue;
            for (uint32_t executor = 0; executor <= (verb < MODEL_COMMIT); executor++)
                add_letter(&letters, batches[i], verb, executor);
        }
    }
    return letters;
}

/* Tries every call after every sequence of legal ones. A refusal changes nothing, so sequences
 * with refusals in them are covered too. Returns how many legal sequences have the full depth. */
static uint64_t search(alphabet letters, uint32_t depth, model_transport transport)
{
    static model models[DEEPEST + 1];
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

static void search_every_transport(const model_call *batches, size_t count, uint32_t depth)
{
    for (model_transport transport = 0; transport < MODEL_TRANSPORTS; transport++)
        assert_true(search(make_alphabet(batches, count), depth, transport) > 30000);
}

static void every_sequence_on_one_resource(void **state)
{
    (void)state;
    search_every_transport(&(model_call){.count = 1}, 1, 9);
}

static void every_sequence_with_shared_reads(void **state)
{
    (void)state;
    static const model_call batches[] = {{.count = 1}, {.count = 1, .intent = VIA_READ_SHARED}};
    search_every_transport(batches, VIA_COUNT(batches), 7);
}

static void every_sequence_on_two_resources(void **state)
{
    (void)state;
    static const model_call batches[] = {
        {.count = 1, .resources = {0}},
        {.count = 1, .resources = {1}, .intent = VIA_READ},
        {.count = 2, .resources = {1, 0}, .intent = VIA_DISCARD},
    };
    search_every_transport(batches, VIA_COUNT(batches), 5);
}

static model_call random_call(uint64_t *random, uint32_t resources, uint32_t executors)
{
    model_call call;
    call.verb = via_random_below(random, MODEL_VERBS);
    call.executor = via_random_below(random, executors);
    call.count = via_random_below(random, 4) != 0 ? 1 : 2 + via_random_below(random, 2);
    call.intent = VIA_MIN(via_random_below(random, 2 * VIA_READ_SHARED), VIA_READ_SHARED);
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
        assert_true(applied > MODEL_MOST_CALLS / 10);
    }
}

static void open_uses_have_a_limit(void **state)
{
    (void)state;
    static model subject;
    model_start(&subject, MODEL_TIMELINES);
    for (uint32_t i = 0; i <= VIA_TIMELINES_OF_A_KIND; i++)
        assert_int_equal(model_run(&subject, &(model_call){MODEL_BEGIN, 0, 1, {i}, VIA_READ}),
                         i < VIA_TIMELINES_OF_A_KIND);
}

/* An internal stream between the two sides makes a frame seven times slower on an H100. */
static void steady_frames_need_no_internal_stream(void **state)
{
    (void)state;
    static model subject;
    static const model_transport transports[] = {MODEL_TIMELINES, MODEL_BINARY};
    for (uint32_t run = 0; run < VIA_COUNT(transports) * VIA_MOST_BINARY_TIMELINES; run++) {
        uint32_t slots = 1 + run / VIA_COUNT(transports);
        uint32_t visits = VIA_MOST_BINARY_TIMELINES / slots; /* each needs a binary semaphore */
        model_start(&subject, transports[run % VIA_COUNT(transports)]);

        for (uint32_t frame = 0; frame < 100; frame++) {
            model_call call = {.count = 1, .resources = {frame % slots}};
            for (uint32_t visit = 0; visit <= frame % visits; visit++) {
                for (call.verb = MODEL_MAP; call.verb <= MODEL_UNMAP; call.verb++)
                    assert_true(model_run(&subject, &call));
            }
            for (call.verb = MODEL_BEGIN; call.verb <= MODEL_COMMIT; call.verb++)
                assert_true(model_run(&subject, &call));
        }
        assert_int_equal(subject.internal_signals, 0);
    }
}

/* The internal stream still waits for the cancelled use's resource, which may take long. */
static void a_cancelled_copy_holds_up_no_other_use(void **state)
{
    (void)state;
    static via_ledger ledger = {.strategy = VIA_SYNC_STAGED_TIMELINE};
    static via_batch batch = {.count = 1, .intents = {VIA_READ}};
    static via_plan plans[2];
    static via_entry entries[2];
    for (size_t i = 0; i < VIA_COUNT(entries); i++) {
        via_ledger_create(&ledger, &entries[i]);
        batch.entries[0] = &entries[i];
        assert_int_equal(via_ledger_plan_begin(&ledger, &batch, 1, &plans[i]), VIA_OK);
        via_ledger_begin(&ledger, &batch, &plans[i]);
        via_ledger_cancel(&ledger, &batch, &plans[i]);
    }
    assert_int_not_equal(plans[0].internal_end.timeline, plans[1].internal_end.timeline);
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
        cmocka_unit_test(a_cancelled_copy_holds_up_no_other_use),
        cmocka_unit_test(a_timeline_rises_within_the_devices_limit),
        cmocka_unit_test(every_sequence_on_one_resource),
        cmocka_unit_test(every_sequence_on_two_resources),
        cmocka_unit_test(long_random_sequences),
        cmocka_unit_test(every_sequence_with_shared_reads),
        cmocka_unit_test(open_uses_have_a_limit),
        cmocka_unit_test(steady_frames_need_no_internal_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
