/* A link's thread: it reads the other process's messages, and tells it of each given resource
 * once the work on that has finished. */
#ifndef VIA_LINK_SERVICE_H
#define VIA_LINK_SERVICE_H

/* The body of the thread. `link` is a via_link_state. */
void *via_link_serve(void *link);

#endif
