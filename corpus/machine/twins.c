/* Two functions with the same code, but not the same debug records. */
#include <stdio.h>

static inline __attribute__((always_inline)) int sum_digits(unsigned n, char base)
{
    int sum = 0;
    for (; n; n /= base)
        sum += printf("%u", n % base) + n % base * (n & 3);
    return sum;
}

__attribute__((noinline)) int digits(unsigned n, char base)
{
    return sum_digits(n, base);
}

__attribute__((noinline)) int digits_again(unsigned n, char base)
{
    const unsigned same = n;
    return sum_digits(same, base);
}

int (*volatile chosen)(unsigned, char) = digits_again;

int main(void)
{
    printf(" %d", digits_again(1234, 7));
    printf(" %d %d\n", chosen(99, 5), chosen == digits);
}
