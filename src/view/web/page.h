/* The built-in page, which is one file. */
#ifndef VIA_VIEW_WEB_PAGE_H
#define VIA_VIEW_WEB_PAGE_H

#include "view/web/bytes.h"

/* Appends it to `page`. Its script and its style sheet carry `nonce`, so that a content security
 * policy can allow those alone. */
void via_page_write(via_bytes *page, const char *nonce);

#endif
