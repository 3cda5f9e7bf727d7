#include <stdio.h>

#define DIGITS(name)                                            \
    __attribute__((noinline)) int name(unsigned n, char base)   \
    {                                                           \
        int sum = 0;                                            \
        for (; n; n /= base)                                    \
            sum += printf("%u", n % base) + n % base * (n & 3); \
        return sum;                                             \
    }
DIGITS(digits)
DIGITS(digits_again)

int (*volatile chosen)(unsigned, char) = digits_again;

int main(void)
{
    printf(" %d", digits_again(1234, 7));
    printf(" %d %d\n", chosen(99, 5), chosen == digits);
}
