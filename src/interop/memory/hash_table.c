#include "interop/memory/hash_table.h"
#include "interop/memory/host.h"

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)
#define LINKS_PER_BUCKET 8 /* on average, before the table grows */

static size_t index_of(const via_hash_table *table, uint64_t key)
{
    return table->bits == 0 ? 0 : (size_t)(key * GOLDEN_RATIO >> (64 - table->bits));
}

static via_hash_link **bucket_at(via_hash_table *table, size_t index)
{
    return table->buckets ? &table->buckets[index] : &table->first_bucket;
}

static void push(via_hash_table *table, via_hash_link *link)
{
    via_hash_link **bucket = bucket_at(table, index_of(table, link->key));
    link->next = *bucket;
    *bucket = link;
}

/* If there is no memory for more buckets, the chains just get longer. */
static void grow(via_hash_table *table)
{
    via_hash_table grown = {.bits = table->bits + 3, .count = table->count};
    grown.buckets = (via_hash_link **)VIA_ALLOCATE((size_t)1 << grown.bits, sizeof *grown.buckets);
    if (!grown.buckets)
        return;

    for (via_hash_link *link = via_hash_next(table, NULL), *next; link; link = next) {
        next = via_hash_next(table, link);
        push(&grown, link);
    }
    via_hash_clear(table);
    *table = grown;
}

void via_hash_add(via_hash_table *table, via_hash_link *link, uint64_t key)
{
    if (table->count >> table->bits >= LINKS_PER_BUCKET)
        grow(table);
    link->key = key;
    push(table, link);
    table->count++;
}

void via_hash_remove(via_hash_table *table, via_hash_link *link)
{
    via_hash_link **place = bucket_at(table, index_of(table, link->key));
    while (*place != link)
        place = &(*place)->next;
    *place = link->next;

    if (--table->count == 0)
        via_hash_clear(table);
}

via_hash_link *via_hash_find(via_hash_table *table, uint64_t key)
{
    via_hash_link *link = *bucket_at(table, index_of(table, key));
    while (link && link->key != key)
        link = link->next;
    return link;
}

via_hash_link *via_hash_next(via_hash_table *table, const via_hash_link *link)
{
    via_hash_link *next = link ? link->next : NULL;
    size_t index = link ? index_of(table, link->key) + 1 : 0;
    for (; !next && index >> table->bits == 0; index++)
        next = *bucket_at(table, index);
    return next;
}

void via_hash_clear(via_hash_table *table)
{
    via_free((void *)table->buckets);
    *table = (via_hash_table){0};
}
