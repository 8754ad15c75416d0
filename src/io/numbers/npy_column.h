/* One column of a .npy file. */
#ifndef VIA_IO_NUMBERS_NPY_COLUMN_H
#define VIA_IO_NUMBERS_NPY_COLUMN_H

#include "io/numbers/number_list.h"
#include "io/source.h"

bool io_is_npy(bytes start);
via_status io_read_npy_column(source *source, const via_numbers_desc *desc, number_list *list);

#endif
