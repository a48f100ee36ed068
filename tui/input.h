/* Turns keys and clicks into actions. */
#pragma once

#include "tui/dashboard.h"
#include "tui/screen/terminal.h"

void input_handle(struct dashboard *dashboard, struct event event);
