/* The bosskit command. */
#include <bosskit/bosskit.h>

#include <stdio.h>

int main(void) {
    return puts("bosskit " BK_VERSION) < 0;
}
