/* Figures, bars and trend lines. Each has a letter or a shape, so that colour is never needed. */
#pragma once

#include "tui/page.h"

/** At most five columns: "0.5", "1234", "12k", "1.2M"; "?" for NAN. */
void gauge_number(struct line *line, double number);
/** "85%"; "?" for NAN. */
void gauge_percent(struct line *line, double ratio);
/** "!!", "!" or "i". */
void gauge_severity(struct line *line, enum severity severity);

/** The activity's letter, @count times. */
void gauge_letters(struct line *line, enum activity activity, int count);
/** Its letter and its name. */
void gauge_activity(struct line *line, enum activity activity);
void gauge_legend(struct line *line);
/** The pool's workers by activity, with the room that it has to grow left blank. */
void gauge_workers(struct line *line, const struct pool *pool, int width);

enum trend {
    TREND_QUEUED,
    TREND_BUSY,
    TREND_RATE,
};

/** The last @width samples up to the one shown, from zero to their highest, which it returns. */
double gauge_trend(struct line *line, const struct page *page, const struct pool *pool,
                   enum trend trend, int width);
