/* The operating system's clock and threads. They are a library of their own, bosskit_system, so
 * that a program that does without them, such as one in a browser, links no thread library.
 */
#ifndef BK_BASE_SYSTEM_PLATFORM_H
#define BK_BASE_SYSTEM_PLATFORM_H

#include "base/platform.h"

/** A monotonic clock, and a thread for each job. A job that cannot have a thread runs on the
 * caller's, after job 0. */
const bk_platform *bk_system_platform(void);

/** How many processors are online: at least 1. */
uint32_t bk_processor_count(void);

#endif
