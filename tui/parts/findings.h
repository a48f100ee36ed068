/* A finding, at several lengths, and its wait chain. */
#pragma once

#include "tui/page.h"

enum detail {
    DETAIL_HEADLINE, /* one line */
    DETAIL_BRIEF,    /* its summary, where the threads are, and the advice */
    DETAIL_FULL,     /* also its times and evidence */
};

void findings_add(struct page *page, const struct episode *episode, enum detail detail);

/** Adds the chain as a tree, each node of which leads to its threads or its pool. */
void findings_add_chain(struct page *page, const struct episode *episode);
