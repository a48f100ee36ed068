#include <stdio.h>

int main(void)
{
    return puts("poolscope " POOLSCOPE_VERSION) < 0;
}
