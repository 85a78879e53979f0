/* Users' text inside the XML and HTML that the tools write. */
#ifndef BK_BASE_MARKUP_H
#define BK_BASE_MARKUP_H

#include "base/buffer.h"

/** Adds text so that it stays text, between tags or in a quoted attribute. What XML cannot hold,
 * such as a control character or a byte that is not UTF-8, becomes U+FFFD. */
void bk_add_markup_text(bk_buffer *buffer, const char *text);

#endif
