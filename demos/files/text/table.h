/* A text table as people save one, read a row at a time. docs/files.md says what is understood. */
#ifndef DEMOS_FILES_TEXT_TABLE_H
#define DEMOS_FILES_TEXT_TABLE_H

#include "demos/files/text/dialect.h"
#include "demos/files/text/lines.h"

#include <inttypes.h>

#define NO_COLUMN SIZE_MAX

typedef struct table {
    lines lines;
    sample sample;
    size_t replayed; /* of the sample */
    dialect dialect;
    row names; /* empty without a header */
    row row;   /* the latest */
    uint64_t line;
} table;

/* A text with no row of numbers is an error. Close it after a failure too. */
via_status table_open(source *source, decimal_mark mark, table *opened);
void table_close(table *table);

via_status table_next(table *table, bool *found);

/* Of the latest row. An error names the line and the value. */
via_status table_numeral(const table *table, size_t column, numeral *parsed);

/* Ignores case, and a unit in brackets after the name. NO_COLUMN if there is none. */
size_t table_find_column(const table *table, const char *name);

/* For messages: the names, or the count. */
void table_list_columns(const table *table, char *text, size_t size);

#define TABLE_FAIL(table, format, ...)                                                             \
    SOURCE_FAIL((table)->lines.source, "line %" PRIu64 ": " format, (table)->line, __VA_ARGS__)

#endif
