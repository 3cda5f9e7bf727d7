// Destructors that are inlined into many landing pads, and two instances of a template that are the
// same code. The output shows the order in which everything is released.
extern "C" int printf(const char *, ...);

#define APART __attribute__((noinline))

APART void release(const char *text, long length) { printf("%s %ld\n", text, length); }

struct Text {
    const char *start;
    long length;
    char within[16];
    APART Text(const char *text, long n) : start(n % 3 ? text : within), length(n)
    {
        if (n == 20)
            throw n;
    }
    ~Text()
    {
        if (start != within)
            release(start, length * 5 + 1);
    }
};

template <int N> APART long nest(long n)
{
    Text a("a", n + N), b("b", n + 1), c("c", n + 2), d("d", n + 3);
    return a.length + d.length;
}

template <class T> APART T mix(T x, int rounds)
{
    for (int i = 0; i < rounds; i++)
        x = (x * 31 + i) ^ (x << 3) ^ printf("%d", i);
    return x;
}

int main()
{
    for (long n = 12; n < 22; n++)
        try {
            printf("%ld\n", nest<4>(n) + nest<5>(n) + nest<6>(n));
        } catch (long thrown) {
            printf("caught %ld\n", thrown);
        }
    printf("%lu %llu\n", mix(7UL, printf("..")), mix(9ULL, printf("...")));
}
