/* Its labels have their addresses taken, and a rewrite comes before them. */
#include <stdio.h>

__attribute__((noinline)) static unsigned run(const unsigned char *code, unsigned a, unsigned b)
{
    static const void *const steps[] = {&&mix, &&swap, &&stop};
    a = a + b - 2 * (a & b);
    goto *steps[*code++];
mix:
    a = a * 31 + b;
    goto *steps[*code++];
swap:
    b ^= a;
    a ^= b;
    goto *steps[*code++];
stop:
    return a;
}

int main(int argc, char **argv)
{
    const unsigned char code[] = {0, 1, 0, argc, 0, 2};
    printf("%u\n", run(code, argc + 11, argc + !argv + 5));
}
