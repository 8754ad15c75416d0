/* Reading the values of a scan from the command line, a text table or a .npy file. */
#ifndef DEMOS_SCAN_INPUT_H
#define DEMOS_SCAN_INPUT_H

#include "demos/app/options.h"
#include "demos/files/source.h"
#include "demos/scan/values.h"

/* Both start `values` with the type that the flags name. Destroy it after a failure too. */
via_status input_from_list(const char *list, const options *options, values *values);
via_status input_from_source(source *source, const options *options, values *values);

#endif
