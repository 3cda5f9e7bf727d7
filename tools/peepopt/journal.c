#include "tools/peepopt/journal.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/file.h"
#include "tools/terminal.h"

static unsigned line_of(Journal *journal, uint32_t offset)
{
    const Str text = journal->module->source.text;
    if (!journal->line_starts.len)
        for (uint32_t i = 0; i <= text.len; i++)
            if (i == 0 || text.ptr[i - 1] == '\n')
                VEC_PUSH(&journal->arena, &journal->line_starts, i);
    unsigned low = 0, high = journal->line_starts.len;
    while (low < high) {
        const unsigned middle = (low + high) / 2;
        if (journal->line_starts.items[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Names a value that has only a number after that number, where the source shows it. */
static void name_by_number(const Source *source, Value *value)
{
    const char *at = source->text.ptr + value->offset;
    if (value->op == OP_ARG && *at != '%') /* a parameter starts with its type */
        at += strcspn(at, "%\n");
    if (value->offset && !value->name.len && *at == '%')
        value->name = (Str){at + 1, strspn(at + 1, "0123456789")};
}

static Str listing(Journal *journal, Arena *arena, const Function *side)
{
    Function *function = function_clone(arena, side);
    VEC_EACH (Value *, arg, &function->args)
        name_by_number(&journal->module->source, *arg);
    FOR_INSTS (inst, function->blocks.items[0])
        name_by_number(&journal->module->source, inst);
    journal->text.len = 0;
    llvm_write_function(&journal->text, function);
    return str_copy(arena, buf_view(&journal->text));
}

static void explain(Journal *journal, const Checked *checked, const ReportEntry *entry)
{
    Buf *text = &journal->text;
    text->len = 0;
    buf_printf(text, "%.*s: ", STR_ARG(entry->place));
    if (checked->decision <= DECISION_TRUSTED)
        buf_printf(text, "rewrite %u: ", tally_applied(&journal->checker->total));
    buf_printf(text, "%.*s: ", STR_ARG(entry->name));
    terminal_paint(text, terminal_has_colour(STDERR_FILENO), entry->outcome.verdict,
                   decision_name(checked->decision));
    if (entry->outcome.reason.len)
        buf_printf(text, ": %.*s", STR_ARG(entry->outcome.reason));
    buf_char(text, '\n');
    if (checked->pair)
        buf_printf(text, "%.*s=>\n%.*s\n", STR_ARG(entry->before), STR_ARG(entry->after));
    progress_clear(&journal->progress);
    terminal_complain("%s", buf_view(text).ptr);
}

static void add_pair(Journal *journal, const Pair *pair)
{
    journal->text.len = 0;
    pair_key(&journal->text, pair);
    if (map_get(&journal->written, buf_view(&journal->text)))
        return;
    const Str key = str_copy(&journal->arena, buf_view(&journal->text));
    *map_slot(&journal->arena, &journal->written, key) = journal;
    llvm_pairs_add(journal->pairs, pair);
}

static void observe(void *state, const Checked *checked)
{
    Journal *journal = state;
    const Command *command = journal->command;
    const Value *root = checked->proposal->root;
    if (checked->decision == DECISION_BAD_GUESS)
        return;
    if (journal->pairs && checked->pair)
        add_pair(journal, checked->pair);
    if (!command->explain && !command->report && !command->junit)
        return;
    Arena arena = {0};
    ReportEntry entry = {.name = str_of(checked->proposal->name),
                         .outcome = checked->outcome,
                         .passes = checked->decision <= DECISION_TRUSTED,
                         .seconds = checked->seconds};
    entry.place = str_format(&arena, "%s:%u: in %.*s", journal->module->source.name,
                             line_of(journal, root->offset), STR_ARG(root->block->function->name));
    if (checked->decision == DECISION_TRUSTED)
        entry.outcome = (Outcome){.verdict = VERDICT_PROVED, .rung = STR("gate")};
    if (checked->pair) {
        entry.before = listing(journal, &arena, checked->pair->before);
        entry.after = listing(journal, &arena, checked->pair->after);
    }
    if (command->explain)
        explain(journal, checked, &entry);
    if (command->report || command->junit)
        report_add(&journal->report, &entry);
    arena_release(&arena);
}

void journal_open(Journal *journal, const Command *command, const Module *module, Checker *checker)
{
    *journal = (Journal){.command = command, .module = module, .checker = checker};
    journal->progress = progress_start("functions", module->functions.len);
    journal->report.title = str_format(&journal->arena, "peepopt %s", module->source.name).ptr;
    journal->pairs = command->pairs ? llvm_pairs_new() : NULL;
    if (command->pairs || command->explain || command->report || command->junit) {
        checker->observe = observe;
        checker->state = journal;
    }
}

void journal_before_function(Journal *journal, const Function *function)
{
    journal->size_before += function_size(function);
}

void journal_after_function(Journal *journal, const Function *function, const Optimized *optimized)
{
    const bool is_noted = function->left_alone.len && !journal->command->quiet;
    progress_step(&journal->progress);
    if (!optimized->out_of_fuel && !is_noted)
        return;
    progress_clear(&journal->progress);
    terminal_complain("%s:%u: ", journal->module->source.name, line_of(journal, function->offset));
    if (is_noted) {
        terminal_complain("note: %.*s is left alone: %.*s\n", STR_ARG(function->name),
                          STR_ARG(function->left_alone));
        return;
    }
    terminal_complain("warning: the rewrites of %.*s did not come to an end; the last were",
                      STR_ARG(function->name));
    for (unsigned i = 0; i < OPTIMIZE_RECENT; i++)
        terminal_complain(" %s", optimized->recent[(optimized->applied + i) % OPTIMIZE_RECENT]);
    fputc('\n', stderr);
}

/* ---- Totals */

static int most_applied_first(const void *a, const void *b)
{
    const Tally *x = *(const Tally *const *)a, *y = *(const Tally *const *)b;
    const unsigned from_x = tally_applied(x), from_y = tally_applied(y);
    return from_x == from_y ? strcmp(x->name, y->name) : from_x < from_y ? 1 : -1;
}

static void print_stats(Journal *journal)
{
    const Checker *checker = journal->checker;
    const unsigned count = checker->tallies.len;
    Tally **sorted = arena_copy(&journal->arena, checker->tallies.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, most_applied_first);
    for (Decision decision = 0; decision < DECISION_COUNT; decision++)
        terminal_complain("%10s", decision_name(decision));
    fputs("  rule\n", stderr);
    for (unsigned i = 0; i < count; i++) {
        for (Decision decision = 0; decision < DECISION_COUNT; decision++)
            terminal_complain("%10u", sorted[i]->counts[decision]);
        terminal_complain("  %s\n", sorted[i]->name);
    }
}

static void print_summary(const Journal *journal)
{
    const unsigned *counts = journal->checker->total.counts;
    terminal_complain("%s: %u instructions, now %u; rewrites: %u proved",
                      journal->module->source.name, journal->size_before, journal->size_after,
                      counts[DECISION_PROVED]);
    for (Decision decision = DECISION_LICENSED; decision <= DECISION_UNDECIDED; decision++)
        if (counts[decision] || decision >= DECISION_REFUTED)
            terminal_complain(", %u %s", counts[decision], decision_name(decision));
    if (counts[DECISION_BAD_GUESS])
        terminal_complain("; guesses dropped: %u", counts[DECISION_BAD_GUESS]);
    fputc('\n', stderr);
}

bool journal_close(Journal *journal, Diag *diag)
{
    VEC_EACH (Function *, function, &journal->module->functions)
        journal->size_after += function_size(*function);
    const Command *command = journal->command;
    progress_clear(&journal->progress);
    bool written = report_write(&journal->report, command->report, command->junit, diag);
    if (journal->pairs) {
        journal->text.len = 0;
        llvm_pairs_finish(journal->pairs, &journal->text);
        written = written && file_write(command->pairs, buf_view(&journal->text), diag);
    }
    if (command->stats)
        print_stats(journal);
    if (!command->quiet)
        print_summary(journal);
    report_release(&journal->report);
    buf_release(&journal->text);
    arena_release(&journal->arena);
    return written;
}
