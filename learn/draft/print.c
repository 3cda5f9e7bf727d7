/* Drafts as text. A rule is written twice: the first pass finds out which instructions need a
 * label. An expression is given a model wherever the language could not infer its type. */
#include <math.h>

#include "learn/draft/draft.h"

enum { LINE_WIDTH = 100 };

/* From the loosest to the tightest, as the parser has them. */
enum { CHOICE, OR, AND, ORDER, BIT_OR, BIT_XOR, BIT_AND, SHIFT, SUM, PRODUCT, UNARY, PRIMARY };

typedef struct {
    Buf *out;
    Draft *draft;
    const Shape *shape;
    Str labels[DRAFT_STEPS];
    bool is_written[DRAFT_STEPS], needs_label[DRAFT_STEPS];
} Printer;

static Str label_of(Printer *printer, unsigned step)
{
    printer->needs_label[step] = true;
    return printer->labels[step];
}

/* A name that has the type: an input's if possible. */
static Str model_of(Printer *printer, unsigned type)
{
    const Draft *draft = printer->draft;
    static const Role roles[] = {ROLE_INPUT, ROLE_LABEL, ROLE_SYMBOL};
    for (size_t role = 0; role < COUNT_OF(roles); role++)
        for (const Variable *it = draft->variables; it < draft->variables + draft->variable_count;
             it++)
            if (it->role == roles[role] && it->type == type && !it->value && it->name.len &&
                it->name.ptr[0] != '_')
                return it->name;
    for (unsigned i = 0; i < printer->shape->step_count; i++)
        if (printer->shape->steps[i].type == type && printer->shape->steps[i].count)
            return label_of(printer, i);
    return STR("true");
}

/* ---- Expressions */

static void print_real(Buf *out, const Type *type, double real)
{
    const Scalar wide = {64, IEEE_DOUBLE + 1}, own = type ? scalar_of(type) : wide;
    const Scalar scalar = real_of(own, real_bits(own, real)) == real ? own : wide;
    Buf text = {0};
    ieee_print(&text, scalar.format - 1,
               (Wide){.width = scalar.width, .word = (uint64_t)real_bits(scalar, real)});
    buf_str(out, buf_view(&text));
    buf_text(out, isfinite(real) && !strpbrk(text.data, ".e") ? ".0" : "");
    buf_release(&text);
}

static void print_number(Printer *printer, const Calc *calc)
{
    const DraftType *type = &printer->draft->types[calc->type];
    if (calc->text)
        buf_text(printer->out, calc->text);
    else if (type->sorts == SORT_FLOAT)
        print_real(printer->out, type->type, calc->real);
    else if (type->sorts & SORT_PRED)
        buf_str(printer->out, pred_name((Pred)calc->number));
    else if (calc->type == TYPE_OF_TRUTH)
        buf_text(printer->out, calc->number ? "true" : "false");
    else
        wide_print(printer->out, bits_to_wide(printer->draft->arena, calc->number, BITS_MAX_WIDTH),
                   true);
}

static bool is_cast(const Calc *calc)
{
    return calc->kind == CALC_OP &&
           (op_has(calc->op, TRAIT_CAST) || op_info(calc->op)->form == FORM_FP_TO_INT);
}

/* Whether, through operands of its own type, it comes to a variable; or else to a cast. */
static bool reaches(const Printer *printer, const Calc *calc, bool cast)
{
    calc = calc_resolve(printer->draft, calc);
    if (cast ? is_cast(calc) : calc->kind == CALC_VARIABLE || calc->type <= TYPE_OF_WIDTHS)
        return true;
    for (unsigned i = 0; i < calc->count; i++)
        if (calc->args[i]->type == calc->type && reaches(printer, calc->args[i], cast))
            return true;
    return false;
}

/* The operand that has to state the type of them all; `count` if none has to. */
static unsigned operand_to_pin(const Printer *printer, const Calc *calc, bool pins)
{
    const unsigned first = calc->kind == CALC_OP && calc->op == OP_SELECT;
    unsigned chosen = first;
    if (!pins && calc->args[first]->type == calc->type)
        return calc->count;
    for (unsigned i = calc->count; i-- > first;) {
        if (calc->args[i]->type != calc->args[first]->type)
            continue;
        if (reaches(printer, calc->args[i], false))
            return calc->count;
        chosen = reaches(printer, calc->args[i], true) ? i : chosen;
    }
    return chosen;
}

typedef struct {
    const char *text;
    int precedence;
} Infix;

static Infix infix_of(const Printer *printer, const Calc *calc)
{
    static const Infix table[OP_COUNT] = {
        [OP_ADD] = {"+", SUM},       [OP_SUB] = {"-", SUM},       [OP_MUL] = {"*", PRODUCT},
        [OP_UDIV] = {"/", PRODUCT},  [OP_SDIV] = {"/s", PRODUCT}, [OP_UREM] = {"%", PRODUCT},
        [OP_SREM] = {"%s", PRODUCT}, [OP_SHL] = {"<<", SHIFT},    [OP_LSHR] = {">>", SHIFT},
        [OP_ASHR] = {">>s", SHIFT},  [OP_AND] = {"&", BIT_AND},   [OP_OR] = {"|", BIT_OR},
        [OP_XOR] = {"^", BIT_XOR},
    };
    static const char *const orders[2][8] = {{"", "==", ">", ">=", "<", "<=", "!=", ""},
                                             {"", "", ">s", ">=s", "<s", "<=s", "", ""}};
    const Draft *draft = printer->draft;
    if (calc->kind != CALC_OP)
        return (Infix){NULL, PRIMARY};
    if (calc->op == OP_ICMP && calc->count == 2)
        return (Infix){orders[pred_is_signed(calc->pred)][calc->pred & 7], ORDER};
    if (calc->op == OP_SELECT)
        return calc_is_and(calc)  ? (Infix){"&&", AND}
               : calc_is_or(calc) ? (Infix){"||", OR}
                                  : (Infix){"?", CHOICE};
    if (calc->op == OP_XOR && calc_is_number(draft, calc->args[1], -1))
        return (Infix){calc->type == TYPE_OF_TRUTH ? "!" : "~", UNARY};
    if (calc->op == OP_SUB && calc_is_number(draft, calc->args[0], 0))
        return (Infix){"-", UNARY};
    return table[calc->op].text ? table[calc->op] : (Infix){NULL, PRIMARY};
}

/* `pins` says that nothing around it determines its type. */
static void print_calc(Printer *printer, const Calc *calc, int least, bool pins);

static void print_infix(Printer *printer, const Calc *calc, Infix infix, bool pins)
{
    const unsigned pinned = operand_to_pin(printer, calc, pins);
    if (infix.precedence == UNARY) {
        buf_text(printer->out, infix.text);
        print_calc(printer, calc->args[calc->op == OP_SUB], PRIMARY, pinned != calc->count);
        return;
    }
    /* Few readers know how shifts and bitwise operators bind, so they get parentheses. */
    const bool is_bitwise = infix.precedence > ORDER && infix.precedence < SUM;
    const int least = is_bitwise ? UNARY : infix.precedence == ORDER ? SHIFT : infix.precedence + 1;
    const Calc *left = calc_resolve(printer->draft, calc->args[0]);
    const bool chains = infix.precedence != CHOICE && infix.precedence != ORDER &&
                        infix.precedence != SHIFT &&
                        infix_of(printer, left).precedence == infix.precedence;
    print_calc(printer, left, chains ? infix.precedence : least, pinned == 0);
    buf_printf(printer->out, " %s ", infix.text);
    print_calc(printer, calc->args[infix.precedence == OR ? 2 : 1], least, pinned == 1);
    if (infix.precedence == CHOICE) {
        buf_text(printer->out, " : ");
        print_calc(printer, calc->args[2], least, pinned == 2);
    }
}

static void print_classes(Buf *out, unsigned classes)
{
    static const struct {
        unsigned classes;
        const char *name;
    } names[] = {{CLASS_NAN, "NAN"},           {CLASS_INF, "INF"},
                 {CLASS_ZERO, "ZERO"},         {CLASS_NEG_ZERO, "NEG_ZERO"},
                 {CLASS_POS_ZERO, "POS_ZERO"}, {CLASS_SUBNORMAL, "SUBNORMAL"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (classes == names[i].classes) {
            buf_printf(out, ", %s", names[i].name);
            return;
        }
    }
    buf_printf(out, ", %#x", classes);
}

static void print_call(Printer *printer, const Calc *calc, bool pins)
{
    Buf *out = printer->out;
    const bool is_word = calc->kind == CALC_WORD;
    const bool compares = !is_word && (calc->op == OP_ICMP || calc->op == OP_FCMP);
    const bool extracts = !is_word && calc->op == OP_EXTRACTVALUE;
    const unsigned pinned = operand_to_pin(printer, calc, pins);
    buf_str(out, is_word ? str_of(word_table[calc->index].name) : rule_op_name(calc->op));
    buf_char(out, '(');
    if (compares && calc->count == 3) {
        print_calc(printer, calc->args[2], CHOICE, false);
        buf_text(out, ", ");
    } else if (compares || (is_word && calc->index == WORD_known_icmp)) {
        buf_printf(out, "%.*s, ", STR_ARG(pred_name(calc->pred)));
    }
    for (unsigned i = 0; i < (compares ? 2 : calc->count); i++) {
        buf_text(out, i ? ", " : "");
        print_calc(printer, calc->args[i], CHOICE, i == pinned || (extracts && !i));
    }
    if (is_word && calc->index == WORD_known_never)
        print_classes(out, (unsigned)calc->number);
    if (is_cast(calc) && (pins || calc->type == TYPE_OF_TRUTH))
        buf_printf(out, ", %.*s", STR_ARG(model_of(printer, calc->type)));
    buf_char(out, ')');
}

static void print_leaf(Printer *printer, const Calc *calc, bool pins)
{
    Buf *out = printer->out;
    pins &= calc->type > TYPE_OF_WIDTHS && calc->kind != CALC_VARIABLE &&
            printer->draft->types[calc->type].sorts == SORT_INT;
    if (pins && calc->kind == CALC_WORD) {
        buf_printf(
            out, calc->index == WORD_SMIN ? "bitreverse(trunc(1, %.*s))" : "(trunc(-1, %.*s) >> 1)",
            STR_ARG(model_of(printer, calc->type)));
        return;
    }
    buf_text(out, pins ? "trunc(" : "");
    if (calc->kind == CALC_VARIABLE)
        buf_str(out, printer->draft->variables[calc->index].name);
    else if (calc->kind == CALC_NUMBER)
        print_number(printer, calc);
    else if (calc->kind == CALC_WORD)
        buf_text(out, word_table[calc->index].name);
    else if (calc->kind != CALC_WIDTH)
        buf_text(out, calc->text ? calc->text : "poison");
    else if (calc->index == calc->type && !pins)
        buf_text(out, "WIDTH");
    else
        buf_printf(out, "width(%.*s)", STR_ARG(model_of(printer, calc->index)));
    if (pins)
        buf_printf(out, ", %.*s)", STR_ARG(model_of(printer, calc->type)));
}

/* The operand of a negation; NULL for anything else. */
static const Calc *negated(const Draft *draft, const Calc *calc)
{
    calc = calc_resolve(draft, calc);
    const bool negates =
        calc->kind == CALC_OP && calc->op == OP_SUB && calc_is_number(draft, calc->args[0], 0);
    return negates ? calc->args[1] : NULL;
}

/* Putting -C for a variable can leave ~(-C) or a + -C, which nobody would write. */
static const Calc *tidied(const Draft *draft, const Calc *calc)
{
    if (calc->kind != CALC_OP || calc->count != 2)
        return calc;
    const Calc *first = negated(draft, calc->args[0]), *second = negated(draft, calc->args[1]);
    if (calc->op == OP_XOR && first && calc_is_number(draft, calc->args[1], -1))
        return calc_binary(draft, OP_SUB, first, calc_number(draft, calc->type, 1));
    return calc->op == OP_ADD && second ? calc_binary(draft, OP_SUB, calc->args[0], second) : calc;
}

static void print_calc(Printer *printer, const Calc *calc, int least, bool pins)
{
    calc = tidied(printer->draft, calc_resolve(printer->draft, calc));
    const Infix infix = infix_of(printer, calc);
    buf_text(printer->out, infix.precedence < least ? "(" : "");
    if (infix.text)
        print_infix(printer, calc, infix, pins);
    else if (calc->count)
        print_call(printer, calc, pins);
    else
        print_leaf(printer, calc, pins);
    buf_text(printer->out, infix.precedence < least ? ")" : "");
}

void calc_print(Buf *out, Draft *draft, const Calc *calc)
{
    Printer printer = {out, draft, draft->shapes, .labels = {{0}}};
    for (unsigned i = 0; i < DRAFT_STEPS; i++)
        printer.labels[i] = STR("_");
    print_calc(&printer, calc, CHOICE, false);
}

/* ---- Instructions */

static void print_tag(Printer *printer, const DraftStep *step)
{
    const DraftType *type = &printer->draft->types[step->type];
    if (!step->opens || (type->sorts == SORT_PTR &&
                         printer->shape->steps[printer->shape->pattern].operation.op == OP_GEP))
        return;
    if (!type->is_fixed && type->is_merged)
        buf_printf(printer->out, ":%c", "TUVWXYZQRSMNO"[step->type - TYPE_OF_WIDTHS - 1]);
    else if (type->is_fixed && type->type->kind == TYPE_INT)
        buf_printf(printer->out, ":i%u", type->type->width);
    else if (type->is_fixed)
        buf_printf(printer->out, ":%s",
                   type->type->kind == TYPE_PTR ? "ptr" : ieee_info(type->type->format)->name);
}

static void print_flags(Buf *out, Flags flags)
{
    if ((flags & FLAG_FAST) == FLAG_FAST) {
        buf_text(out, " fast");
        flags &= ~(Flags)FLAG_FAST;
    }
    for (flags &= flags & FLAG_INBOUNDS ? ~(Flags)FLAG_NUSW : ~0U; flags; flags &= flags - 1)
        buf_printf(out, " %.*s", STR_ARG(flag_name(flags & -flags)));
}

static bool is_number(const Printer *printer, unsigned index, int64_t number)
{
    const DraftStep *step = &printer->shape->steps[index];
    const DraftType *type = &printer->draft->types[step->type];
    return !step->count && !(step->opens && (type->is_fixed || type->is_merged)) &&
           calc_is_number(printer->draft, step->calc, number);
}

/* The prelude's name for the instruction, which then has only the operand `*only`. */
static const char *idiom_of(const Printer *printer, const DraftStep *step, unsigned *only)
{
    const Op op = step->operation.op;
    *only = op == OP_SUB;
    if (op == OP_EXTRACTVALUE)
        return is_number(printer, step->args[1], 0) ? "result_of" : "overflow_of";
    if (op == OP_XOR && is_number(printer, step->args[1], -1))
        return "not";
    return op == OP_SUB && is_number(printer, step->args[0], 0) ? "neg" : NULL;
}

static void print_mask(Buf *out, const Value *shuffle)
{
    for (unsigned i = 0; i < shuffle->type->count; i++) {
        const Value *lane =
            constant_member(shuffle->block->function->module->context, value_arg(shuffle, 2), i);
        buf_text(out, i ? " " : "");
        if (lane->op == OP_CONST)
            buf_uint(out, lane->bits.word);
        else
            buf_text(out, "poison");
    }
}

static void print_step(Printer *printer, unsigned index)
{
    Buf *out = printer->out;
    const DraftStep *step = &printer->shape->steps[index];
    const bool is_first = !printer->is_written[index];
    printer->is_written[index] = true;
    if (!step->count) {
        const Calc *calc = calc_resolve(printer->draft, step->calc);
        const bool is_computed = calc->count || calc->kind == CALC_WIDTH;
        buf_text(out, is_computed ? "{" : "");
        print_calc(printer, calc, CHOICE, false);
        buf_text(out, is_computed ? "}" : "");
        if (is_first)
            print_tag(printer, step);
        return;
    }
    if (!is_first) {
        buf_str(out, label_of(printer, index));
        return;
    }
    unsigned only;
    const char *idiom = idiom_of(printer, step, &only);
    const Op op = step->operation.op;
    buf_printf(out, "(%.*s", STR_ARG(idiom ? str_of(idiom) : rule_op_name(op)));
    if (printer->labels[index].len)
        buf_printf(out, ":%.*s", STR_ARG(printer->labels[index]));
    print_tag(printer, step);
    print_flags(out, step->operation.flags);
    if (op == OP_ICMP || op == OP_FCMP)
        buf_printf(out, " %.*s", STR_ARG(pred_name(step->operation.pred)));
    for (unsigned i = 0; i < step->count; i++) {
        if (idiom && i != only)
            continue;
        buf_char(out, ' ');
        if (op == OP_SHUFFLEVECTOR && i == 2)
            print_mask(out, step->origin);
        else
            print_step(printer, step->args[i]);
    }
    if (step->operation.stride > 1)
        buf_printf(out, " %u", step->operation.stride);
    buf_char(out, ')');
}

/* ---- Rules */

static void print_conditions(Printer *printer)
{
    Buf *out = printer->out;
    const Shape *shape = printer->shape;
    size_t line = 0;
    for (unsigned i = 0; i < 2 * shape->condition_count; i++) {
        const bool asks = i >= shape->condition_count; /* facts come last */
        const Calc *condition = shape->conditions[i - asks * shape->condition_count];
        if (condition->asks != asks)
            continue;
        Buf text = {0};
        printer->out = &text;
        print_calc(printer, condition, shape->condition_count > 1 ? AND : CHOICE, false);
        const bool fits = line && out->len - line + text.len + strlen(" && ") < LINE_WIDTH;
        line = fits ? line : out->len;
        buf_printf(out, "%s%.*s", fits ? " && " : "\n  if ", STR_ARG(buf_view(&text)));
        buf_release(&text);
    }
    printer->out = out;
}

static bool same_sources(const DraftKeep *a, const DraftKeep *b)
{
    return a->source_count == b->source_count && !memcmp(a->sources, b->sources, a->source_count);
}

static void print_keeps(Printer *printer)
{
    Buf *out = printer->out;
    const DraftKeep *keeps = printer->shape->keeps, *end = keeps + printer->shape->keep_count;
    for (const DraftKeep *keep = keeps; keep < end; keep++) {
        buf_text(out, keep > keeps && same_sources(keep - 1, keep) ? " " : "\n  keep ");
        if (keep->step != printer->shape->result)
            buf_printf(out, "%.*s.", STR_ARG(label_of(printer, keep->step)));
        buf_str(out, flag_name(keep->flag));
        if (keep + 1 < end && same_sources(keep, keep + 1))
            continue;
        buf_text(out, " from");
        for (unsigned i = 0; i < keep->source_count; i++)
            buf_printf(out, " %.*s", STR_ARG(label_of(printer, keep->sources[i])));
    }
}

static void print_rule(Printer *printer, Str name)
{
    Buf *out = printer->out;
    const Draft *draft = printer->draft;
    const size_t start = out->len;
    memset(printer->is_written, 0, sizeof printer->is_written);
    buf_printf(out, "%.*s: ", STR_ARG(name));
    print_step(printer, printer->shape->pattern);
    Buf result = {0};
    printer->out = &result;
    print_step(printer, printer->shape->result);
    printer->out = out;
    const bool fits = out->len - start + result.len + strlen(" => ") <= LINE_WIDTH;
    buf_printf(out, "%s=> %.*s", fits ? " " : "\n  ", STR_ARG(buf_view(&result)));
    buf_release(&result);
    print_conditions(printer);
    print_keeps(printer);
    if (draft->widths)
        buf_printf(out, "\n  widths %s", draft->widths);
    if (draft->measure != MEASURE_FALLS)
        buf_printf(out, "\n  %s \"the example asks for this form\"",
                   draft->measure == MEASURE_TIES ? "tie" : "grows");
    buf_char(out, '\n');
}

static Str nth_name(Arena *arena, const char *letters, unsigned index)
{
    const unsigned count = strlen(letters);
    return index < count ? (Str){letters + index, 1}
                         : str_format(arena, "%c%u", letters[0], index - count + 2);
}

static void name_variables(Draft *draft)
{
    const bool has_one_symbol = __builtin_popcount(draft_free(draft, ROLE_SYMBOL)) == 1;
    unsigned inputs = 0, symbols = 0;
    for (Variable *it = draft->variables; it < draft->variables + draft->variable_count; it++) {
        if (it->value)
            it->name = STR("");
        else if (it->role == ROLE_INPUT)
            it->name = nth_name(draft->arena, "xyzwvu", inputs++);
        else
            it->name = has_one_symbol ? STR("C") : str_format(draft->arena, "C%u", ++symbols);
    }
}

void draft_print(Buf *out, Draft *draft, Str name)
{
    Buf rehearsal = {0};
    Printer printer = {&rehearsal, draft, draft->shapes, .labels = {{0}}};
    name_variables(draft);
    print_rule(&printer, name);
    buf_release(&rehearsal);
    for (unsigned i = 0, count = 0; i < printer.shape->step_count; i++)
        if (printer.needs_label[i])
            printer.labels[i] = nth_name(draft->arena, "abcdefgh", count++);
    printer.out = out;
    print_rule(&printer, name);
}
