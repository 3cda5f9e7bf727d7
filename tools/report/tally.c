#include "tools/report/tally.h"

enum { WIDEST_NAME = 32 };

static unsigned count(TallyRow *row, Verdict verdict, double seconds)
{
    row->checked++;
    row->seconds += seconds;
    return ++row->verdicts[verdict];
}

unsigned tally_add(Arena *arena, Tally *tally, Str pass, Verdict verdict, double seconds)
{
    tally->total.pass = STR("total");
    count(&tally->total, verdict, seconds);
    VEC_EACH (TallyRow, row, &tally->rows)
        if (str_equal(row->pass, pass))
            return count(row, verdict, seconds);
    VEC_PUSH(arena, &tally->rows, (TallyRow){.pass = str_copy(arena, pass)});
    return count(&VEC_LAST(&tally->rows), verdict, seconds);
}

/* A verdict that no pass has had gets no column, but for the two that a reader looks for. */
static bool has_column(const Tally *tally, Verdict verdict)
{
    return tally->total.verdicts[verdict] || verdict == VERDICT_PROVED ||
           verdict == VERDICT_REFUTED;
}

static void write_row(Buf *out, const Tally *tally, const TallyRow *row, int width)
{
    if (row->pass.len > WIDEST_NAME)
        buf_printf(out, "%.*s\n%*s", STR_ARG(row->pass), width, "");
    else
        buf_printf(out, "%-*.*s", width, STR_ARG(row->pass));
    buf_printf(out, "  %7u", row->checked);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (has_column(tally, verdict))
            buf_printf(out, "  %*u", (int)strlen(verdict_name(verdict)), row->verdicts[verdict]);
    buf_printf(out, "  %7.1f\n", row->seconds);
}

void tally_write(Buf *out, const Tally *tally)
{
    if (!tally->rows.len)
        return;
    int width = (int)tally->total.pass.len;
    VEC_EACH (const TallyRow, row, &tally->rows)
        if (row->pass.len <= WIDEST_NAME && (int)row->pass.len > width)
            width = (int)row->pass.len;
    buf_printf(out, "\n%-*s  checked", width, "pass");
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (has_column(tally, verdict))
            buf_printf(out, "  %s", verdict_name(verdict));
    buf_text(out, "  seconds\n");
    VEC_EACH (const TallyRow, row, &tally->rows)
        write_row(out, tally, row, width);
    write_row(out, tally, &tally->total, width);
}
