/* The printf family, where a format has no conversions but %%, %c and %s. A call that writes to a
 * stream, and whose result is not used, is restated as an event that is passed what it writes. */
#include "verify/semantics/calls/known.h"

/* What is written: bytes, and perhaps one string of unknown length among them. */
typedef struct {
    VEC(Cell *) bytes;
    bool has_string;
    Through string;
    unsigned string_at;
    VEC(Through) constants; /* the strings that went into `bytes` */
} Text;

static void add_character(const Known *k, Text *text, char character)
{
    VEC_PUSH(k->e->arena, &text->bytes,
             cell_of_term(k->e, term_uint(k->e->ts, 8, (uint8_t)character)));
}

static bool add_string(const Known *k, Text *text, unsigned index)
{
    if (value_arg(k->inst, index)->type != value_arg(k->inst, k->inst->arg_count - 1)->type)
        return false;
    const Through string = known_pointer(k, index);
    Str constant;
    if (string_constant(k, string, &constant)) {
        for (size_t i = 0; i < constant.len; i++)
            add_character(k, text, constant.ptr[i]);
        VEC_PUSH(k->e->arena, &text->constants, string);
        return true;
    }
    if (text->has_string)
        return false;
    text->string = string;
    text->string_at = text->bytes.len;
    return text->has_string = true;
}

static bool add_integer(const Known *k, Text *text, unsigned index)
{
    if (value_arg(k->inst, index)->type != k->inst->type)
        return false;
    VEC_PUSH(k->e->arena, &text->bytes, known_byte(k, k->args[index].items[0]));
    return true;
}

static bool add_format(const Known *k, Text *text, unsigned index)
{
    Str format;
    if (!string_constant(k, known_pointer(k, index), &format))
        return false;
    VEC_PUSH(k->e->arena, &text->constants, known_pointer(k, index));
    for (size_t i = 0; i < format.len; i++) {
        const bool converts = format.ptr[i] == '%';
        if (converts && ++i == format.len)
            return false;
        const char letter = format.ptr[i];
        if (!converts || letter == '%')
            add_character(k, text, letter);
        else if (++index + 1 >= k->inst->arg_count || (letter != 's' && letter != 'c') ||
                 !(letter == 's' ? add_string : add_integer)(k, text, index))
            return false;
    }
    return true;
}

static void read_constants(const Known *k, const Text *text)
{
    VEC_EACH (Through, string, &text->constants)
        string_length(k, *string, NULL);
}

/* The bytes of an fwrite, if their number is evident and small. */
static bool add_block(const Known *k, Text *text)
{
    enum { MAX_BLOCK = 4096 };
    Encoder *e = k->e;
    const Term size = known_value(k, 1), count = known_value(k, 2),
               all = term_mul(e->ts, size, count);
    if (!term_is_const(all) || wide_clamp(all->value, MAX_BLOCK) == MAX_BLOCK ||
        !term_is_false(term_overflows(e->ts, TERM_MUL, false, size, count)))
        return false;
    if (!all->value.word)
        return true;
    if (k->inst->uses)
        return false;
    Context *context = e->pair->before->module->context;
    const Cells bytes = access_load(e, known_pointer(k, 0),
                                    type_array(context, type_int(context, 8), all->value.word));
    for (unsigned i = 0; i < bytes.len; i++)
        VEC_PUSH(e->arena, &text->bytes, bytes.items[i]);
    return true;
}

static bool gather(const Known *k, Text *text)
{
    switch ((PrintKind)(k->row->variant & PRINT_KINDS)) {
    case PRINT_FORMAT: return add_format(k, text, k->row->variant & PRINT_TO_FILE ? 1 : 0);
    case PRINT_STRING: return add_string(k, text, 0) && !k->inst->uses;
    case PRINT_CHARACTER: return add_integer(k, text, 0);
    case PRINT_BLOCK: return add_block(k, text);
    case PRINT_LINE: break;
    }
    const bool is_known = add_string(k, text, 0);
    add_character(k, text, '\n');
    return is_known;
}

bool run_print(Known *k)
{
    Encoder *e = k->e;
    Text text = {0};
    const bool has_file = k->row->variant & PRINT_TO_FILE;
    if (!gather(k, &text) || ((text.bytes.len || text.has_string) && k->inst->uses))
        return false;
    const unsigned file =
        (k->row->variant & PRINT_KINDS) == PRINT_FORMAT ? 0 : k->inst->arg_count - 2;
    const Reach reached = e->side->now.escaped | (has_file ? k->args[file].items[0]->reach : 0);
    const bool is_empty = !text.bytes.len && !text.has_string;
    /* The event would not show that the stream must be one, and for a tail call off the stack. */
    if (e->side->id == TARGET &&
        ((is_empty && has_file) || (k->inst->flags & FLAG_TAIL && reached & objects_on_stack(e))))
        return false;
    read_constants(k, &text);
    if (is_empty)
        return known_gives_number(k, term_uint(e->ts, 1, 0));
    Call call = call_restated(e, k->inst,
                              str_format(e->arena, "output to %s, string at %d",
                                         has_file ? "a file" : "stdout",
                                         text.has_string ? (int)text.string_at : -1));
    Places given = {0};
    Cell *const pointers[] = {has_file ? k->args[file].items[0] : NULL, text.string.pointer};
    for (unsigned i = 0; i < COUNT_OF(pointers); i++) {
        if (!pointers[i])
            continue;
        cell_require(e, pointers[i]);
        VEC_PUSH(e->arena, &text.bytes, pointers[i]);
        VEC_PUSH(e->arena, &given, (Place){pointers[i]->base.object, .reach = pointers[i]->reach});
    }
    if (text.has_string)
        access_check(e, text.string, access_size(e, text.string.type, term_bool(e->ts, true)),
                     false);
    VEC_EACH (Cell *, byte, &text.bytes)
        if (e->side->id == SOURCE)
            approximate(e, SOURCE_LOSES, term_and(e->ts, call.state.guard, (*byte)->base.poison),
                        "whether poison may be printed");
    call.args = (Cells){text.bytes.items, text.bytes.len};
    call.seen = (Exposure){call.escaped | REACH_PUBLIC, given.items, .arg_count = given.len};
    call_begin(e, &call, k->inst->type);
    call_end(e, &call,
             (Effects){{call.seen.all_of, given.items, .arg_count = has_file},
                       FREES_BY_OTHERS,
                       ATTR_NOUNWIND});
    /* Two writes may be made one, and the stream may be stdout. */
    e->calls->has_quiet_event |= e->calls->events[e->side->id].len > 1 || has_file;
    return known_gives_number(k, term_var(e->ts, k->inst->type->width, "unused"));
}

/* sprintf and snprintf. */
bool run_format(Known *k)
{
    Encoder *e = k->e;
    Terms *ts = e->ts;
    Text text = {0};
    const bool is_limited = k->row->variant & SCAN_LIMIT;
    if (!add_format(k, &text, is_limited ? 2 : 1) ||
        (text.has_string && (is_limited || text.bytes.len)))
        return false;
    const Term limit = is_limited ? known_value(k, 1) : NULL;
    if (limit && (!term_is_const(limit) || wide_clamp(limit->value, INT16_MAX) == INT16_MAX))
        return false;
    read_constants(k, &text);
    const Through to = known_pointer(k, 0);
    if (text.has_string) {
        const Term length = string_length(k, text.string, NULL);
        copy_apart(k, to, text.string, term_add(ts, length, term_uint(ts, length->width, 1)));
        return known_gives_number(k, length);
    }
    const unsigned length = text.bytes.len;
    if (!limit || limit->value.word) {
        text.bytes.len =
            limit && limit->value.word <= length ? (unsigned)limit->value.word - 1 : length;
        add_character(k, &text, '\0');
        Context *context = e->pair->before->module->context;
        access_store(e, to, type_vector(context, type_int(context, 8), text.bytes.len),
                     (Cells){text.bytes.items, text.bytes.len});
    }
    return known_gives_number(k, term_uint(ts, 32, length));
}
