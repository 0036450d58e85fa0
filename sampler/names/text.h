/* Words that a build without the name tables leaves out. */
#ifndef HWS_NAMES_TEXT_H
#define HWS_NAMES_TEXT_H

#include <stddef.h>

#ifdef HWS_WITH_NAMES
#define HWS_TEXT(text) text
#else
#define HWS_TEXT(text) NULL
#endif

#endif
