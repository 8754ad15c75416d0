/* A hash table of links that lie inside their objects, so that adding one cannot fail. A zeroed
 * table is empty. */
#ifndef VIA_INTEROP_MEMORY_HASH_TABLE_H
#define VIA_INTEROP_MEMORY_HASH_TABLE_H

#include <stddef.h>
#include <stdint.h>

#define VIA_CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

typedef struct via_hash_link {
    uint64_t key;
    struct via_hash_link *next;
} via_hash_link;

typedef struct via_hash_table {
    via_hash_link **buckets; /* 2^bits of them; NULL while there is only `first_bucket` */
    via_hash_link *first_bucket;
    uint32_t bits;
    size_t count;
} via_hash_table;

void via_hash_add(via_hash_table *table, via_hash_link *link, uint64_t key);
void via_hash_remove(via_hash_table *table, via_hash_link *link);
via_hash_link *via_hash_find(via_hash_table *table, uint64_t key);

/* Visits every link in no particular order, starting from NULL and ending with it. */
via_hash_link *via_hash_next(via_hash_table *table, const via_hash_link *link);

/* Forgets the links, which stay their owners'. */
void via_hash_clear(via_hash_table *table);

#endif
