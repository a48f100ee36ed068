/* From what a Java dump says of each thread's locks to waits and their owners. */
#pragma once

#include "formats/dump/java_dump.h"

/** Every thread's stack and state must be final. */
void java_waits_derive(struct java_dump *java);
