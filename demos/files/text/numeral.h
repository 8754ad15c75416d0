/* Numbers as people write them: with either decimal mark, and with or without grouped digits. */
#ifndef DEMOS_FILES_TEXT_NUMERAL_H
#define DEMOS_FILES_TEXT_NUMERAL_H

#include <stdbool.h>
#include <stddef.h>

#define NUMERAL_SIZE 400 /* the largest double, written out */

/* A piece of a line. */
typedef struct cell {
    const char *text;
    size_t length;
} cell;

/* These are bits, too: a text may be a number under either, both or neither. */
typedef enum decimal_mark {
    DECIMAL_UNKNOWN = 0,
    DECIMAL_POINT = 1,
    DECIMAL_COMMA = 2,
} decimal_mark;

typedef struct numeral {
    char text[NUMERAL_SIZE]; /* as strtod reads it */
    bool whole;              /* it has only a sign and digits */
} numeral;

/* False if the cell is no number under that mark. */
bool numeral_parse(cell cell, decimal_mark mark, numeral *parsed);

/* The marks under which the cell is a number. */
unsigned numeral_marks(cell cell);

bool cell_has(cell cell, char character);

#endif
