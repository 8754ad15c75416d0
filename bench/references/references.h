/* Checks one more step of each simulation against plain double-precision code on the host. Large
 * ones are checked on a sample of their particles. */
#ifndef BENCH_REFERENCES_REFERENCES_H
#define BENCH_REFERENCES_REFERENCES_H

#include "demos/particles/models/sheets.h"
#include "demos/particles/models/spheres.h"
#include "demos/particles/simulation.h"

via_status reference_check_gravity(const simulation *simulation);
via_status reference_check_spheres(spheres *spheres);

/* It also counts that every particle reached the picture. */
via_status reference_check_sheets(sheets *sheets, via_view *view);

#endif
