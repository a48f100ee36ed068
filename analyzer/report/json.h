/* `check --format json`, and the parts that other JSON shares. docs/json.md describes the keys. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "model/verdict.h"

#include "report/json_stream.h"

enum {
    JSON_SCHEMA = 1,
};

/** One object; on one line unless @indented. */
void report_json(FILE *out, const struct verdict *verdict, bool indented);

json_t *json_of_texts(const GPtrArray *texts);
json_t *json_of_source(const struct diagnosis *diagnosis);
json_t *json_of_episode(const struct episode *episode);
/** null if it is unknown or without limit. */
json_t *json_of_value(struct value value, enum unit unit);
/** RFC 3339, in UTC; null for UNKNOWN. */
json_t *json_of_time(int64_t wall_time_ns);
