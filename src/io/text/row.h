/* One line of a table, split into cells. */
#ifndef VIA_IO_TEXT_ROW_H
#define VIA_IO_TEXT_ROW_H

#include "io/text/numeral.h"

#include <viaduct/base.h>

#define SEPARATOR_NONE '\n'  /* the line is one cell */
#define SEPARATOR_BLANKS ' ' /* any run of spaces and tabs */

/* The cells point into the line. They have no quotes or blanks round them, and the last is not
 * empty. */
typedef struct row {
    cell *cells;
    size_t count;
    size_t capacity;
} row;

via_status io_row_split(row *row, const char *line, char separator);

/* The same for a header: between blanks, a unit in brackets stays with its name. */
via_status io_row_split_names(row *row, const char *line, char separator);
via_status io_row_prepend_empty(row *row);
void io_row_destroy(row *row);

/* An empty cell for one that the row lacks. */
cell io_row_cell(const row *row, size_t index);

/* Whether a quoted cell goes on in the next line. */
bool io_row_is_unfinished(const char *line);

#endif
