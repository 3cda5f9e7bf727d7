#include <stdio.h>
#include <string.h>

#include "checksum.h"

struct Empty {};

static unsigned checked(const char *word)
{
    if (!*word)
        throw Empty();
    return checksum(word, strlen(word));
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        try {
            printf("%08x\n", checked(argv[i]));
        } catch (Empty) {
            puts("empty");
        }
    }
}
