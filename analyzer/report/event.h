/* The output of `watch`: one line for each event. */
#pragma once

#include <stdio.h>

#include "model/event.h"

void report_event_text(FILE *out, const struct event *event);
void report_event_json(FILE *out, const struct event *event);
