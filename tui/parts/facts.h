/* Labelled values. */
#pragma once

#include "tui/page.h"

struct labelled_fact {
    const char *label;
    enum fact fact;
};

/** Adds one value under its label, unless it is nullptr. */
void facts_add_text(struct page *page, struct link link, const char *label, const char *text);

/** Adds the known @facts in columns, then why others are unknown. A nullptr label ends them. */
void facts_add(struct page *page, const struct subject *subject, const struct labelled_fact *facts);
