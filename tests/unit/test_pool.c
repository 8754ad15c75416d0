/* The memory pool and its hash table, with blocks that hold no memory. */
#include "base/random.h"
#include "interop/memory/hash_table.h"
#include "interop/memory/pool.h"
#include "tests/unit/unit.h"

#define MEBIBYTE ((uint64_t)1 << 20)
#define MANY 20000
#define HELD 400

typedef struct numbered_block {
    via_pool_block base;
    uint32_t number;
} numbered_block;

static via_pool pool;
static uint32_t made;
static uint32_t destroyed;
static uint32_t last_destroyed;
static uint64_t bytes_held;

static void destroy_item(via_pool_item *item)
{
    destroyed++;
    last_destroyed = ((numbered_block *)item)->number;
    bytes_held -= item->size;
    free(item);
}

static via_status create_block(void *context, uint64_t size, via_pool_block **created)
{
    (void)context;
    numbered_block *block = calloc(1, sizeof *block);
    require(block, "no memory");
    block->base.item.destroy = destroy_item;
    block->number = ++made;
    bytes_held += size;
    *created = &block->base;
    return VIA_OK;
}

static via_pool_slot take(via_pool_request request)
{
    via_pool_slot slot = {0};
    request.create = create_block;
    assert_ok(via_pool_take(&pool, &request, &slot));
    return slot;
}

static int start_pool(void **state)
{
    (void)state;
    via_pool_init(&pool);
    made = destroyed = 0;
    return 0;
}

static int pool_is_empty(void **state)
{
    (void)state;
    (void)via_pool_trim(&pool, 0);
    via_pool_usage usage = via_pool_get_usage(&pool);
    return made == destroyed && usage.idle_bytes == 0 && usage.active_bytes == 0 ? 0 : -1;
}

static void check_slot(const via_pool_slot *slots, const via_pool_request *requests, size_t index)
{
    via_pool_slot slot = slots[index];
    const via_pool_request *request = &requests[index];
    assert_int_equal(slot.block->kind, request->kind);
    assert_int_equal(slot.offset % VIA_MAX(request->alignment, 256), 0);
    assert_true(slot.offset + request->size <= slot.block->item.size);
    assert_true(!request->alone || slot.block->slot_count == 1);

    for (size_t other = 0; other < HELD; other++) {
        if (other != index && slots[other].block == slot.block)
            assert_true(slots[other].offset >= slot.offset + request->size ||
                        slot.offset >= slots[other].offset + requests[other].size);
    }
}

static void random_slots_never_overlap(void **state)
{
    (void)state;
    static via_pool_slot slots[HELD];
    static via_pool_request requests[HELD];
    uint64_t random = 1;
    for (int step = 0; step < MANY; step++) {
        size_t index = via_random_below(&random, HELD);
        uint64_t kind = via_random_below(&random, 3);
        via_pool_give(&pool, slots[index]);
        requests[index] = (via_pool_request){
            .kind = kind,
            .size = 1 + via_random_below(&random, 1U << via_random_below(&random, 25)),
            .alignment = (uint64_t)1 << via_random_below(&random, 17),
            .alone = kind == 2,
        };
        slots[index] = take(requests[index]);
        check_slot(slots, requests, index);

        if (step % 100 == 0)
            (void)via_pool_trim(&pool, via_random_below(&random, 64) * MEBIBYTE);
        via_pool_usage usage = via_pool_get_usage(&pool);
        assert_int_equal(usage.idle_bytes + usage.active_bytes, bytes_held);
    }
    for (size_t index = 0; index < HELD; index++)
        via_pool_give(&pool, slots[index]);
}

static void a_new_block_wastes_at_most_a_quarter(void **state)
{
    (void)state;
    for (uint64_t size = 4096; size < MEBIBYTE << 20; size += size / 7 + 1) {
        via_pool_slot slot = take((via_pool_request){.size = size, .alone = true});
        assert_in_range(slot.block->item.size, size, size + size / 4);
        via_pool_give(&pool, slot);
        assert_true(via_pool_trim(&pool, 0));
    }
}

static void a_block_serves_down_to_half_its_size(void **state)
{
    (void)state;
    const uint64_t sizes[] = {8 * MEBIBYTE, 5 * MEBIBYTE, 4 * MEBIBYTE, 3 * MEBIBYTE};
    for (size_t i = 0; i < VIA_COUNT(sizes); i++) {
        via_pool_give(&pool, take((via_pool_request){.size = sizes[i]}));
        assert_int_equal(made, i < 3 ? 1 : 2);
    }
}

/* A CUDA array is postponed before its block is given back, and must be freed first. */
static void trimming_starts_with_the_oldest(void **state)
{
    (void)state;
    via_pool_slot slot = take((via_pool_request){.size = 4 * MEBIBYTE});
    via_pool_block *array = NULL;
    assert_ok(create_block(NULL, VIA_POOL_LEAST_POSTPONED, &array));
    via_pool_postpone(&pool, &array->item);
    via_pool_give(&pool, slot);
    assert_int_equal(via_pool_get_usage(&pool).idle_bytes, 5 * MEBIBYTE);

    assert_false(via_pool_trim(&pool, 5 * MEBIBYTE));
    assert_true(via_pool_trim(&pool, 4 * MEBIBYTE));
    assert_int_equal(destroyed, 1);
    assert_int_equal(last_destroyed, 2);
}

/* The links that are passed on the way to each one, which is the work of finding or removing it. */
static size_t count_steps(const via_hash_link *links)
{
    size_t steps = 0;
    for (size_t i = 0; i < MANY; i++) {
        for (const via_hash_link *link = &links[i]; link; link = link->next)
            steps++;
    }
    return steps;
}

/* Keys as far apart as handles, slots, pages and blocks are. A list would take MANY / 2 steps. */
static void finding_one_of_many_takes_few_steps(void **state)
{
    (void)state;
    static via_hash_link links[MANY];
    const uint64_t strides[] = {1, 256, 4096, 2 * MEBIBYTE};
    for (size_t each = 0; each < VIA_COUNT(strides); each++) {
        via_hash_table table = {0};
        for (size_t i = 0; i < MANY; i++)
            via_hash_add(&table, &links[i], UINT64_C(0x7f0000000000) + i * strides[each]);
        assert_in_range(count_steps(links), MANY, 8 * MANY);

        size_t visited = 0;
        for (const via_hash_link *link = NULL; (link = via_hash_next(&table, link));)
            visited++;
        assert_int_equal(visited, MANY);

        for (size_t i = 0; i < MANY; i++) {
            assert_ptr_equal(via_hash_find(&table, links[i].key), &links[i]);
            via_hash_remove(&table, &links[i]);
            assert_null(via_hash_find(&table, links[i].key));
        }
        assert_null(table.buckets);
    }
}

#define POOL_TEST(name) cmocka_unit_test_setup_teardown(name, start_pool, pool_is_empty)

int main(void)
{
    const struct CMUnitTest tests[] = {
        POOL_TEST(random_slots_never_overlap),
        POOL_TEST(a_new_block_wastes_at_most_a_quarter),
        POOL_TEST(a_block_serves_down_to_half_its_size),
        POOL_TEST(trimming_starts_with_the_oldest),
        cmocka_unit_test(finding_one_of_many_takes_few_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
