/* One line of a table, split into cells. */
#ifndef DEMOS_FILES_TEXT_ROW_H
#define DEMOS_FILES_TEXT_ROW_H

#include "demos/files/text/numeral.h"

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

via_status row_split(row *row, const char *line, char separator);
void row_destroy(row *row);

/* An empty cell for one that the row lacks. */
cell row_cell(const row *row, size_t index);

/* Whether a quoted cell goes on in the next line. */
bool row_is_unfinished(const char *line);

#endif
