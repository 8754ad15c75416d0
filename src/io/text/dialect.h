/* Works out from a table's first lines how it is written, and where its data starts. */
#ifndef VIA_IO_TEXT_DIALECT_H
#define VIA_IO_TEXT_DIALECT_H

#include "io/text/row.h"

#define SAMPLE_LINES 1024
#define NO_LINE SIZE_MAX
#define KNOWN_COLUMNS 1024 /* later ones are never taken to be numeric */

/* No line is blank. */
typedef struct sample {
    char *texts[SAMPLE_LINES];
    uint64_t numbers[SAMPLE_LINES];
    size_t count;
} sample;

typedef struct dialect {
    char separator;
    via_decimal_mark mark;
    size_t header;    /* a line of the sample, or NO_LINE */
    size_t first_row; /* likewise; NO_LINE if no line has a number */
    size_t width;
    size_t marked_rows; /* the line from which "#17,5" is a row and no comment, or NO_LINE */
    bool numeric[KNOWN_COLUMNS];
    bool words[KNOWN_COLUMNS]; /* a column of gaps is neither */
    bool doubtful_header;      /* "0,1,2" or "Country,2019,2020": names, or a row */
    bool stacked_headers;      /* so the lower may be a row with words in place of its numbers */
    bool doubtful_commas;      /* "1,5": two columns, or one with a decimal comma */
} dialect;

/* The rest of the line if it is a comment, and otherwise NULL. */
const char *io_dialect_comment(const char *line);

/* Whether a comment's cells are those of a row whose label starts with the comment's mark. */
bool io_dialect_is_marked_row(const char *line, const row *cells);

/* Whether the row has a number in each numeric column, from `first` on. */
bool io_dialect_has_values(const dialect *dialect, const row *row, size_t first);

/* Whether the row has a year, and no other number. */
bool io_dialect_is_years(const row *row);

/* `mark` is the user's choice, if there is one. */
via_status io_dialect_detect(const sample *sample, via_decimal_mark mark, dialect *detected);

#endif
