/* One thread-local of one pool, and the threads that hold it. */
#include "tui/parts/facts.h"
#include "tui/parts/findings.h"
#include "tui/parts/threads.h"
#include "tui/views/views.h"

static const struct labelled_fact facts[] = {
    {"size", FACT_LOCAL_BYTES},
    {"on idle workers", FACT_LOCAL_IDLE_BYTES},
    {"threads", FACT_LOCAL_HOLDERS},
    {"idle threads", FACT_LOCAL_IDLE_HOLDERS},
    {"values", FACT_LOCAL_VALUES},
    {"distinct", FACT_LOCAL_DISTINCT},
    {"growing", FACT_LOCAL_GROWING},
    {"grown by", FACT_LOCAL_GROWTH_BYTES},
    {"key collected", FACT_LOCAL_KEY_COLLECTED},
    {"inheritable", FACT_LOCAL_INHERITABLE},
    {},
};

static void add_local(struct page *page, const struct subject *subject)
{
    page->title = subject->name;
    FOR_EACH_VALUE (const struct episode, episode, page->sample->verdict->episodes)
        if (episode->finding->subject == subject)
            findings_add(page, episode, DETAIL_BRIEF);
    page_gap(page);
    page_section(page, 0);
    facts_add_text(page, NO_LINK, "type", subject_text(subject, FACT_LOCAL_TYPE));
    facts_add_text(page, NO_LINK, "field", subject_text(subject, FACT_LOCAL_FIELD));
    facts_add_text(page, link_to_pool(subject->pool), "pool", subject->pool->name);
    facts_add(page, subject, facts);
    threads_add(page, subject->members);
}

static void build(struct page *page)
{
    FOR_EACH (const struct subject, subject, page->sample->diagnosis->subjects[SCOPE_LOCAL]) {
        if (subject->key == page->place->link.key) {
            add_local(page, subject);
            return;
        }
    }
    page_note(page, "This thread-local is not in this sample.");
}

const struct view local_view = {.title = "Thread-local", .build = build};
