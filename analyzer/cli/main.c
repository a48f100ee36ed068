#include <stdio.h>

#include "catalog/load.h"

int main(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Rulebook) book = rulebook_load(&(struct rulebook_request){0}, &error);
    return puts(book ? "poolscope " POOLSCOPE_VERSION : error->message) < 0;
}
