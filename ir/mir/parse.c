/* A function's body to blocks and lines. The shape of an instruction is the same whatever its
 * opcode, so all are parsed alike, and only virtual registers and blocks are told among operands.
 */
#include <ctype.h>
#include <stdlib.h>

#include "ir/mir/syntax.h"

bool mir_fail(const Mir *m, const char *at, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const Source *source = &m->module->source;
    diag_vat(m->diag, source, (size_t)(at - source->text.ptr), format, args);
    va_end(args);
    return false;
}

static Str between(const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    return (Str){start, (size_t)(end - start)};
}

static const char *end_of(Str text)
{
    return text.ptr + text.len;
}

/* The first of the characters that is outside brackets, quotes and comments, or else `end`.
 * NULL if the brackets do not match. */
static const char *find_outside(const char *p, const char *end, const char *characters)
{
    unsigned depth = 0;
    for (; p < end && (depth || !strchr(characters, *p)); p++) {
        if (*p == '"')
            p = memchr(p + 1, '"', (size_t)(end - p - 1));
        else if (p[0] == '/' && p[1] == '*')
            p = memmem(p, (size_t)(end - p), "*/", 2);
        else if (*p == '(')
            depth++;
        else if (*p == ')' && !depth--)
            return NULL;
        if (!p)
            return NULL;
    }
    return depth ? NULL : p;
}

static const char *skip_name(const char *p)
{
    while (isalnum((unsigned char)*p) || *p == '_' || *p == '-' || *p == '$')
        p++;
    return p;
}

/* ---- Types and registers */

static const Type *scalar_type(const Mir *m, Str text)
{
    char *end;
    if (text.len < 2 || !isdigit((unsigned char)text.ptr[1]))
        return NULL;
    const uint64_t number = strtoull(text.ptr + 1, &end, 10);
    if (end != end_of(text) || !strchr("sp", text.ptr[0]))
        return NULL;
    if (text.ptr[0] == 's' && number && number <= IR_MAX_WIDTH / 2)
        return type_int(m->context, (unsigned)number);
    /* Without a layout, only the usual pointers have a size that can be guessed. */
    if (text.ptr[0] == 'p' && number < 1 << 24 && (!number || m->module->layout.text.len))
        return type_ptr(m->context, (unsigned)number);
    return type_opaque(m->context, text);
}

const Type *mir_parse_type(const Mir *m, Str text)
{
    if (text.len < 2 || text.ptr[0] != '<' || end_of(text)[-1] != '>')
        return scalar_type(m, text);
    char *rest;
    const uint64_t lanes = strtoull(text.ptr + 1, &rest, 10);
    const Str after = between(rest, end_of(text) - 1);
    if (str_starts(after, STR("vscale")))
        return type_opaque(m->context, text);
    const Type *element =
        str_starts(after, STR("x")) ? scalar_type(m, between(after.ptr + 1, end_of(after))) : NULL;
    if (!element || lanes < 2)
        return NULL;
    return element->kind == TYPE_INT && lanes <= MIR_MAX_LANES
               ? type_vector(m->context, element, (unsigned)lanes)
               : type_opaque(m->context, text);
}

static Reg *reg_named(Mir *m, MachineFunction *function, Str name)
{
    void **slot = map_slot(m->arena, &function->regs_by_name, name);
    if (*slot)
        return *slot;
    Reg *reg = *slot = ARENA_NEW(m->arena, Reg);
    *reg = (Reg){.name = name, .group = reg};
    VEC_PUSH(m->arena, &function->regs, reg);
    const uint64_t number = strtoull(name.ptr, NULL, 10);
    if (number >= function->next_number && number < UINT32_MAX)
        function->next_number = number + 1;
    return reg;
}

/* Parses the ":class(type)" that may follow a register. Returns its end, or NULL after an error. */
static const char *parse_annotation(Mir *m, Reg *reg, const char *p, const char *end)
{
    const char *start = p;
    if (*p == ':')
        p = skip_name(p + 1);
    const bool has_class = p > start && !str_is(between(start, p), ":_");
    const Type *type = NULL;
    if (*p == '(' && strncmp(p, "(tied-def", strlen("(tied-def")) != 0) {
        const char *close = memchr(p, ')', (size_t)(end - p));
        if (!close || !(type = mir_parse_type(m, between(p + 1, close))))
            return mir_fail(m, p + 1, "expected a type, such as s32, p0 or <4 x s32>"), NULL;
        p = close + 1;
    }
    if (has_class)
        reg->type = type_opaque(m->context, between(start, p));
    else if (!reg->type)
        reg->type = type;
    else if (type && type != reg->type && mir_is_modelled(reg->type))
        return mir_fail(m, start, "%%%.*s has another type elsewhere", STR_ARG(reg->name)), NULL;
    return p;
}

static bool names_other_thing(Str name)
{
    static const char *const prefixes[] = {"stack", "fixed-stack", "ir",    "ir-block",
                                           "const", "jump-table",  "subreg"};
    return *end_of(name) == '.' && STR_IS_AMONG(name, prefixes);
}

/* `text` begins with "bb." and a number. */
static MachineBlock *block_named(Mir *m, MachineFunction *function, const char *text)
{
    const Str name = {text, 3 + strspn(text + 3, "0123456789")};
    void **slot = map_slot(m->arena, &function->blocks_by_name, name);
    if (!*slot)
        *slot = arena_copy(m->arena, &(MachineBlock){.name = name}, sizeof(MachineBlock));
    return *slot;
}

static void give_up(MachineFunction *function, Str why)
{
    function->unreadable = true;
    function->left_alone = why;
}

static bool add_def(Mir *m, MachineFunction *function, Line *line, Reg *reg, const char *at)
{
    if (reg->def && reg->type && mir_is_modelled(reg->type))
        return mir_fail(m, at, "%%%.*s is defined twice", STR_ARG(reg->name));
    if (reg->def)
        give_up(function, STR("it is not in SSA form"));
    reg->def = line;
    VEC_PUSH(m->arena, &line->defs, reg);
    return true;
}

/* An operand is some words, such as "implicit killed", and then what it names. */
static bool parse_operand(Mir *m, MachineFunction *function, Line *line, Str text, bool is_def)
{
    const bool before_opcode = is_def;
    MachineOperand operand = {.text = text};
    const char *p = text.ptr, *use = NULL;
    bool is_undefined = false;
    while (islower((unsigned char)*p) && *skip_name(p) == ' ' && skip_name(p) < end_of(text)) {
        const Str word = between(p, skip_name(p));
        is_def |= str_is(word, "def") || str_is(word, "implicit-def");
        is_undefined |= str_is(word, "undef");
        use = str_is(word, "killed") ? p : NULL;
        p = between(end_of(word), end_of(text)).ptr;
    }
    const Str name = between(p + (*p == '%'), skip_name(p + (*p == '%')));
    if (*p == '%' && str_is(name, "bb") && *end_of(name) == '.') {
        operand.block = block_named(m, function, name.ptr);
    } else if (*p == '%' && !names_other_thing(name)) {
        if (!name.len)
            return mir_fail(m, p, "expected the name of a register");
        Reg *reg = reg_named(m, function, name);
        const bool is_part = *end_of(name) == '.';
        const char *end = is_part ? skip_name(end_of(name) + 1) : end_of(name);
        if (!(end = parse_annotation(m, reg, end, end_of(text))) ||
            (is_def && !add_def(m, function, line, reg, p)))
            return false;
        if (!is_def && !is_undefined) {
            operand.reg = reg;
            operand.use = between(use ? use : p, end_of(name));
            operand.is_plain = operand.use.ptr == text.ptr && !is_part && end == end_of(text);
            reg->use_count++;
        }
    } else if (before_opcode) {
        if (*p != '$')
            return mir_fail(m, p, "expected a register");
        line->physical = line->physical.len ? between(line->physical.ptr, end_of(text)) : text;
    }
    if (!before_opcode)
        VEC_PUSH(m->arena, &line->operands, operand);
    return true;
}

static bool parse_operands(Mir *m, MachineFunction *function, Line *line, Str text, bool are_defs)
{
    for (const char *p = text.ptr, *comma; text.len && p <= end_of(text); p = comma + 1) {
        if (!(comma = find_outside(p, end_of(text), ",")))
            return mir_fail(m, p, "unbalanced brackets");
        const Str operand = between(p, comma);
        if (!operand.len)
            return mir_fail(m, comma, "expected an operand");
        if (str_starts(operand, STR("debug-location ")))
            line->location = operand;
        else if (!parse_operand(m, function, line, operand, are_defs))
            return false;
    }
    return true;
}

/* ---- Lines */

static Flags instruction_flag(Str word)
{
    const Flags flag = flag_named(word);
    return flag == FLAG_INBOUNDS ? flag | FLAG_NUSW : flag;
}

static bool is_hint(Str word)
{
    return str_is(word, "nofpexcept") || str_is(word, "nomerge") || str_is(word, "noconvergent") ||
           str_is(word, "unpredictable") || str_is(word, "frame-setup") ||
           str_is(word, "frame-destroy");
}

static const char *parse_opcode(Mir *m, Line *line, const char *p, const char *end)
{
    for (;; p = end_of(line->opcode)) {
        p = between(p, end).ptr;
        line->opcode = between(p, p < end ? skip_name(p) : p);
        line->flags |= instruction_flag(line->opcode);
        if (is_hint(line->opcode))
            line->hints =
                str_format(m->arena, "%.*s%.*s ", STR_ARG(line->hints), STR_ARG(line->opcode));
        else if (!instruction_flag(line->opcode))
            break;
        if (line->hints.len > IR_MAX_NESTING)
            return mir_fail(m, p, "too many flags"), NULL;
    }
    if (!line->opcode.len || !isalpha((unsigned char)*p))
        return mir_fail(m, p, "expected an opcode"), NULL;
    line->known = mir_opcode_named(line->opcode);
    return end_of(line->opcode);
}

static bool parse_line(Mir *m, MachineFunction *function, MachineBlock *block, Str text)
{
    Line *line = ARENA_NEW(m->arena, Line);
    line->text = text;
    const char *p = text.ptr, *end = end_of(text), *equals = find_outside(p, end, "=");
    if (equals < end) {
        if (!parse_operands(m, function, line, between(p, equals), true))
            return false;
        p = equals + 1;
    }
    if (!(p = parse_opcode(m, line, p, end)))
        return false;
    const char *memory = p;
    while ((memory = find_outside(memory, end, ":")) && memory < end && memory[1] != ':')
        memory++;
    if (!memory)
        return mir_fail(m, p, "unbalanced brackets");
    if (memory < end)
        line->memory = between(memory + 2, end);
    VEC_PUSH(m->arena, &block->lines, line);
    if (!parse_operands(m, function, line, between(p, memory), false))
        return false;
    line->is_branch = str_starts(line->opcode, STR("G_BR"));
    VEC_EACH (MachineOperand, operand, &line->operands)
        line->is_branch |= operand->block && !(line->known && line->known->op == OP_PHI);
    return true;
}

static void parse_successors(Mir *m, MachineFunction *function, MachineBlock *block, Str text)
{
    block->lists_successors = true;
    for (const char *p = text.ptr; (p = memmem(p, (size_t)(end_of(text) - p), "%bb.", 4)); p++)
        VEC_PUSH(m->arena, &block->successors, block_named(m, function, p + 1));
}

static bool parse_text(Mir *m, MachineFunction *function, Str text)
{
    MachineBlock *block = function->blocks.len ? VEC_LAST(&function->blocks) : NULL;
    if (str_starts(text, STR("bb."))) {
        block = block_named(m, function, text.ptr);
        if (block->header.len || block->name.len == 3 || end_of(text)[-1] != ':')
            return mir_fail(m, text.ptr, "expected the label of a new block, such as 'bb.1:'");
        block->header = text;
        VEC_PUSH(m->arena, &function->blocks, block);
    } else if (!block) {
        return mir_fail(m, text.ptr, "expected a block, such as 'bb.0:'");
    } else if (str_starts(text, STR("successors:")) || str_starts(text, STR("liveins:"))) {
        if (block->lines.len)
            return mir_fail(m, text.ptr, "this must come before the block's instructions");
        if (text.ptr[0] == 's')
            parse_successors(m, function, block, text);
        block->header = between(block->header.ptr, end_of(text));
    } else if (end_of(text)[-1] == '{') {
        give_up(function, STR("it has bundles"));
    } else if (!parse_line(m, function, block, text)) {
        return false;
    }
    function->body = between(function->blocks.items[0]->header.ptr, end_of(text));
    return true;
}

static bool check_names(Mir *m, const MachineFunction *function)
{
    VEC_EACH (Reg *, reg, &function->regs)
        if (!(*reg)->type)
            (*reg)->type = type_opaque(m->context, STR("register"));
    VEC_EACH (MachineBlock *, block, &function->blocks) {
        VEC_EACH (MachineBlock *, successor, &(*block)->successors)
            if (!(*successor)->header.len)
                return mir_fail(m, (*successor)->name.ptr, "this block is not defined");
        VEC_EACH (Line *, line, &(*block)->lines)
            VEC_EACH (MachineOperand, operand, &(*line)->operands) {
                if (operand->block && !operand->block->header.len)
                    return mir_fail(m, operand->text.ptr, "this block is not defined");
                if (operand->reg && !operand->reg->def && str_starts((*line)->opcode, STR("DBG_")))
                    *operand = (MachineOperand){.text = operand->text};
                if (operand->reg && !operand->reg->def)
                    return mir_fail(m, operand->use.ptr, "%%%.*s is not defined",
                                    STR_ARG(operand->reg->name));
            }
    }
    return true;
}

bool mir_parse_body(Mir *m, MachineFunction *function, Str body)
{
    for (const char *p = body.ptr, *end; p < end_of(body) && !function->unreadable; p = end + 1) {
        end = p + strcspn(p, "\n");
        const char *comment = find_outside(p, end, ";");
        if (!comment)
            return mir_fail(m, between(p, end).ptr, "unbalanced brackets or quotes");
        const Str text = between(p, comment);
        if (text.len && !parse_text(m, function, text))
            return false;
    }
    return function->unreadable || check_names(m, function);
}
