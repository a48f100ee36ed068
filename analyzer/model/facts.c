#include "model/facts.h"

#include <math.h>

#include "base/text.h"

const char *const scope_names[] = {"process",  "pool",         "thread", "stuck-group",
                                   "resource", "thread-local", "task",   nullptr};

const char *const unit_names[] = {"text",  "flag",       "count",   "number",
                                  "ratio", "per second", "seconds", "bytes"};

const struct fact_info fact_table[FACT_COUNT] = {
#define FACT(scope, identifier, name, unit, text) {SCOPE_##scope, name, UNIT_##unit, text},
#include "model/facts.def"
#undef FACT
};

void value_append(GString *out, struct value value, enum unit unit)
{
    if (!value.known)
        g_string_append(out, "unknown");
    else if (unit == UNIT_TEXT)
        g_string_append(out, value.text);
    else if (isinf(value.number))
        g_string_append(out, "no limit");
    else if (unit == UNIT_FLAG)
        g_string_append(out, value.number > 0 ? "yes" : "no");
    else if (unit == UNIT_RATIO)
        g_string_append_printf(out, "%.0f%%", 100 * value.number);
    else if (unit == UNIT_SECONDS)
        text_append_seconds(out, value.number);
    else if (unit == UNIT_BYTES)
        text_append_bytes(out, value.number);
    else
        text_append_number(out, value.number);
}
