/* What fills libviaduct's function tables in place of the drivers' own entry points. */
#ifndef CONFORMANCE_MONITOR_INTERPOSERS_H
#define CONFORMANCE_MONITOR_INTERPOSERS_H

/* The function itself if it has no interposer. A loader's interposer hands out the others. */
void *interposer_for(const char *name, void *function);

#endif
