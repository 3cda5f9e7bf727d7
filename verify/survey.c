/* Every global starts with the facts about its uses, and each use takes away those that it may
 * break. The facts about calls are then found from the callees up. */
#include "verify/survey.h"

#include "verify/semantics/calls/callee.h"
#include "verify/semantics/memory/uses.h"

enum { OF_USES = SURVEY_UNSEEN | SURVEY_UNWRITTEN | SURVEY_BELOW_NORECURSE };

typedef struct {
    Arena arena;
    IntMap visited;
    bool is_unclear; /* some text may name any global */
} Survey;

/* `kept` are the facts that a use of the constant as a pointer leaves. */
static void note_constant(Survey *s, const Value *constant, unsigned kept)
{
    const Value *parts = constant->op == OP_CONSTEXPR ? constant->expression : constant;
    if (constant->op == OP_GLOBAL)
        constant->global->survey &= kept | SURVEY_DONE;
    else if (!parts)
        s->is_unclear |= memchr(constant->text.ptr, '@', constant->text.len) &&
                         !str_starts(constant->text, STR("blockaddress"));
    for (unsigned i = 0; parts && i < parts->arg_count; i++)
        note_constant(s, value_arg(parts, i), parts->op == OP_GEP && i == 0 ? kept : 0);
}

static unsigned facts_kept(Survey *s, const Value *inst, unsigned index)
{
    if (inst_is_call(inst) && index + 1 == inst->arg_count)
        return !call_callee(inst) ? 0
               : attrs_has(&inst->block->function->attrs, ATTR_NORECURSE)
                   ? OF_USES
                   : OF_USES & ~SURVEY_BELOW_NORECURSE;
    const unsigned own = pointer_use(&inst->args[index]);
    const unsigned uses = own ? own : pointer_uses(&s->arena, inst);
    if (uses & ~(USE_READS | USE_WRITES) || inst->flags & FLAG_VOLATILE)
        return 0;
    return uses & USE_WRITES ? SURVEY_UNSEEN : SURVEY_UNSEEN | SURVEY_UNWRITTEN;
}

static void note_function(Survey *s, const Function *function)
{
    s->is_unclear |= attrs_find(&function->attrs, ROW_PREFIX) != NULL;
    if (function->personality)
        note_constant(s, function->personality, 0);
    /* A body that could not be read is one instruction, without its text. */
    const Value *first = function->blocks.len ? function->blocks.items[0]->first : NULL;
    s->is_unclear |= first && inst_is_opaque(first) && !attrs_node(first->attrs, ROW_OPAQUE);
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            for (unsigned i = 0; inst->op != OP_DEBUG && i < inst->arg_count; i++) {
                const Value *arg = value_arg(inst, i);
                if (arg->op == OP_GLOBAL || arg->op == OP_CONSTEXPR)
                    note_constant(s, arg, facts_kept(s, inst, i));
                else if (arg->op == OP_AGGREGATE)
                    note_constant(s, arg, 0);
            }
}

/* A function that is being visited, or lies too deep, has neither fact. */
static unsigned call_facts(Survey *s, Global *global, unsigned depth)
{
    enum { BOTH = SURVEY_GROUNDED | SURVEY_CLOSED };
    const Function *function = global->function;
    if (!function || depth > IR_MAX_NESTING || ptrmap_get(&s->visited, global))
        return global->survey & BOTH;
    ptrmap_put(&s->arena, &s->visited, global, s);
    const bool is_closed = function->blocks.len
                               ? global_is_exact(global)
                               : attrs_has(&function->attrs, ATTR_NOCALLBACK | ATTR_NORECURSE);
    unsigned facts = is_closed ? BOTH : SURVEY_GROUNDED;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block) {
            const Value *callee = inst_is_call(inst) ? value_arg(inst, inst->arg_count - 1) : NULL;
            if (callee && callee->op == OP_GLOBAL)
                facts &= call_facts(s, callee->global, depth + 1);
            else if (callee)
                facts &= SURVEY_GROUNDED;
            else if (inst_is_opaque(inst) && !attrs_has(inst->attrs, ATTR_TAME))
                facts = 0;
        }
    global->survey |= facts;
    return facts;
}

static bool is_named_in_assembly(const Module *module, Str name)
{
    bool is = false;
    VEC_EACH (const Attr, attr, &module->linking)
        for (unsigned i = 0; str_is(attr->name, "module asm") && i < attr->node->count; i++) {
            const Str line = attr->node->members[i]->text;
            is |= line.len && memmem(line.ptr, line.len, name.ptr, name.len);
        }
    return is;
}

void survey_module(Module *module)
{
    Survey s = {0};
    VEC_EACH (Global *, global, &module->globals)
        (*global)->survey = SURVEY_DONE | SURVEY_UNUSED | OF_USES;
    VEC_EACH (Global *, global, &module->globals) {
        if ((*global)->definition)
            note_constant(&s, (*global)->definition, 0);
        if ((*global)->function)
            note_function(&s, (*global)->function);
    }
    VEC_EACH (Global *, global, &module->globals) {
        if (s.is_unclear || is_named_in_assembly(module, (*global)->name))
            (*global)->survey &= ~(SURVEY_UNUSED | OF_USES);
        if (!((*global)->marks & MARK_INTERNAL))
            (*global)->survey &= ~(SURVEY_UNWRITTEN | SURVEY_BELOW_NORECURSE);
        call_facts(&s, *global, 0);
    }
    arena_release(&s.arena);
}
