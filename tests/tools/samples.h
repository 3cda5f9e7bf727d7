/* Pairs with known verdicts, as text, for the tests of the tools. */
#ifndef TESTS_TOOLS_SAMPLES_H
#define TESTS_TOOLS_SAMPLES_H

/* `body` computes %r from %x. */
#define FUNCTION(name, body) "define i8 @" name "(i8 %x) {\n  " body "\n  ret i8 %r\n}\n"
#define PAIR(suffix, source, target) FUNCTION("src" suffix, source) FUNCTION("tgt" suffix, target)

#define RIGHT(suffix) PAIR(suffix, "%r = mul i8 %x, 4", "%r = shl i8 %x, 2")
#define WRONG(suffix) PAIR(suffix, "%r = sdiv i8 %x, 2", "%r = ashr i8 %x, 1")
#define WRONG_FOR_UNDEF(suffix) PAIR(suffix, "%r = shl i8 %x, 1", "%r = add i8 %x, %x")
#define UNSUPPORTED(suffix)                                                        \
    PAIR(suffix, "%v = sitofp i8 %x to ppc_fp128\n%r = fptosi ppc_fp128 %v to i8", \
         "%r = add i8 %x, 0")

/* Refuting it means factoring a product of two 64-bit primes. */
#define ENDLESS(suffix)                                                                 \
    "define i1 @src" suffix "(i64 noundef %a, i64 noundef %b) {\n"                      \
    "  %x = zext i64 %a to i128\n  %y = zext i64 %b to i128\n  %p = mul i128 %x, %y\n"  \
    "  %r = icmp eq i128 %p, 151059027439332767049977454450760542599\n  ret i1 %r\n}\n" \
    "define i1 @tgt" suffix "(i64 noundef %a, i64 noundef %b) {\n  ret i1 false\n}\n"

#endif
