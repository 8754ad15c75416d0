/* How a legend writes the ends of its range. */
#ifndef VIA_BASE_DIGITS_H
#define VIA_BASE_DIGITS_H

#include <math.h>

/* The precision at which %g tells the ends apart, and writes no exponent below a million. */
static inline int via_digits_for_range(double low, double high)
{
    double largest = fmax(fabs(low), fabs(high));
    double shared = fmax(0, fmin(log10(largest / 2 / (high / 2 - low / 2)), 9));
    return (int)fmax(3 + shared, largest < 1e6 ? log10(largest) + 1 : 0);
}

#endif
