/* One column of a text table, without its gaps and totals. */
#ifndef VIA_IO_NUMBERS_TABLE_COLUMN_H
#define VIA_IO_NUMBERS_TABLE_COLUMN_H

#include "io/numbers/number_list.h"
#include "io/source.h"

via_status io_read_table_column(source *source, const via_numbers_desc *desc, number_list *list);

#endif
