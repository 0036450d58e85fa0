/* A comparison as GitHub-flavoured Markdown, for a pull request. */
#ifndef COMPARE_MARKDOWN_H
#define COMPARE_MARKDOWN_H

#include "support/text.h"

struct comparison;

void comparison_write_markdown(const struct comparison *self, text *out);

#endif
