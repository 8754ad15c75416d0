/* The encoder's thread. It gives each client the newest frame when that client has room, and then
 * sharpens a frame that stays still. */
#ifndef VIA_VIEW_WEB_STREAMER_H
#define VIA_VIEW_WEB_STREAMER_H

/* The thread's function. Once the hub is `ending`, it returns when every client has the last frame,
 * or after a second. */
void *via_streamer_run(void *hub);

#endif
