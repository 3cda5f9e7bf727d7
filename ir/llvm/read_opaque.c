/* Instructions that the IR has no opcode for. Each is kept as its text, with holes where it names
 * values and blocks. Its grammar, in words.c, is a string of these steps:
 *
 *   v  a value with its type, or a label      ,  a comma
 *   [  a list of such values in brackets      w  any word
 *   p  a pad: a token or `none`               u  where to unwind to
 *   m  `weak` and `volatile`, if present      c  the clauses of a landing pad
 *   o  atomic orderings                       a  an alignment, if present
 *   t  the type of the result                 k  the result is a token
 *   0  it is a fence                          1  an atomicrmw, whose result is like the last value
 *   b  the blocks of an indirectbr
 *   2  a cmpxchg, whose result is such a value and an i1 */
#include <stdlib.h>

#include "ir/llvm/reader.h"

static void read_value_or_label(Reader *r)
{
    if (current_key(r) == KEY_LABEL)
        read_label(r);
    else if (accept_key(r, KEY_METADATA))
        read_metadata_operand(r);
    else
        read_typed_operand(r);
}

static void read_list(Reader *r)
{
    expect(r, '[');
    for (bool first = !at(r, ']'); first || accept(r, ','); first = false)
        read_value_or_label(r);
    expect(r, ']');
}

/* Restated, it is not kept as text, and has the address of each block as a further operand. */
static void read_blocks(Reader *r, Draft *draft)
{
    r->needs |= RESTATE_LABELS;
    if (!r->vscale || !r->operands.len) {
        read_list(r);
        return;
    }
    draft->opaque = (Str){0};
    expect(r, '[');
    for (bool first = !at(r, ']'); first || accept(r, ','); first = false) {
        expect_word(r, "label");
        add_operand(r, label_address(r, r->function->name, r->operands.items[0].value->type),
                    here(r));
        read_target(r);
    }
    expect(r, ']');
}

static void read_clauses(Reader *r, Draft *draft)
{
    draft->bits |= accept_word(r, "cleanup") ? ATTR_CATCHES_ALL : 0;
    for (bool catches; (catches = accept_word(r, "catch")) || accept_word(r, "filter");)
        if (value_is_zero(read_typed_operand(r)) && catches)
            draft->bits |= ATTR_CATCHES_ALL;
}

static const Type *last_type(const Reader *r)
{
    return r->operands.len ? VEC_LAST(&r->operands).value->type : r->label_type;
}

static void read_step(Reader *r, Draft *draft, char step)
{
    switch (step) {
    case 'v': read_value_or_label(r); break;
    case '[': read_list(r); break;
    case 'b': read_blocks(r, draft); break;
    case 'p': read_operand(r, type_opaque(r->context, STR("token"))); break;
    case 'c': read_clauses(r, draft); break;
    case 'o': read_orderings(r, &draft->atomic); break;
    case 'a': draft->align = read_trailing_alignment(r); break;
    case 't': draft->type = read_value_type(r); break;
    case 'k': draft->type = type_opaque(r->context, STR("token")); break;
    case '0': draft->atomic.op = ATOMIC_FENCE; break;
    case '1':
        draft->atomic.op = ATOMIC_RMW;
        draft->type = last_type(r);
        break;
    case '2':
        draft->atomic.op = ATOMIC_CMPXCHG;
        draft->type = type_struct(
            r->context, (const Type *[]){last_type(r), type_int(r->context, 1)}, 2, false);
        break;
    case 'm':
        draft->atomic.is_weak = accept_word(r, "weak");
        draft->atomic.is_volatile = accept_word(r, "volatile");
        break;
    case 'w':
        draft->atomic.update = lexer_text(&r->lexer);
        if (!accept(r, TOKEN_WORD))
            fail_expected(r, "a keyword");
        break;
    case 'u':
        if (accept_key(r, KEY_TO))
            expect_word(r, "caller");
        else
            read_label(r);
        break;
    default: expect(r, step);
    }
}

void read_opaque(Reader *r, Draft *draft, const char *grammar)
{
    for (; *grammar; grammar++)
        read_step(r, draft, *grammar);
}

static int by_start(const void *a, const void *b)
{
    const uint32_t left = ((const Hole *)a)->span.start, right = ((const Hole *)b)->span.start;
    return (left > right) - (left < right);
}

const Template *make_template(Reader *r, uint32_t start)
{
    Template *template =
        arena_alloc(r->arena, sizeof *template + (r->operands.len + r->targets.len) * sizeof(Hole));
    template->text = lexer_since(&r->lexer, start);
    uint32_t count = 0;
    VEC_EACH (Operand, operand, &r->operands) {
        if (operand->span.start < operand->span.end) {
            template->holes[count] = (Hole){operand->span, count, false};
            r->operands.items[count++] = *operand;
        }
    }
    r->operands.len = count;
    for (uint32_t i = 0; i < r->targets.len; i++)
        template->holes[count++] = (Hole){r->targets.items[i].span, i, true};
    for (uint32_t i = 0; i < count; i++) {
        template->holes[i].span.start -= start;
        template->holes[i].span.end -= start;
    }
    template->hole_count = count;
    if (count > 1)
        qsort(template->holes, count, sizeof(Hole), by_start);
    return template;
}

const Attrs *opaque_attrs(Reader *r, const Draft *draft, const Template *template)
{
    Attrs *attrs = ARENA_NEW(r->arena, Attrs);
    uint32_t done = 0;
    attrs->set = draft->bits;
    r->buf.len = 0;
    for (unsigned i = 0; i < template->hole_count; done = template->holes[i++].span.end) {
        buf_bytes(&r->buf, template->text.ptr + done, template->holes[i].span.start - done);
        buf_char(&r->buf, '_');
    }
    buf_bytes(&r->buf, template->text.ptr + done, template->text.len - done);
    const MetaNode *text = node_text(r->context, NODE_TEXT, buf_view(&r->buf));
    add_record(r, &attrs->unmodelled, (Attr){ROW_OPAQUE, draft->opaque, .node = text});
    if (draft->atomic.ordering)
        attrs->atomic = arena_copy(r->arena, &draft->atomic, sizeof draft->atomic);
    return attrs;
}
