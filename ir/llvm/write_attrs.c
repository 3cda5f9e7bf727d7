/* Attributes and metadata attachments. Those that Attrs holds are written from it, in the
 * spellings of the writer's release; the others are picked out of the text that was read. */
#include "ir/alias.h"
#include "ir/llvm/writer.h"

enum { FIRST_WITH_MEMORY = 16, FIRST_WITH_NOFPCLASS = 17, FIRST_WITH_RANGE = 19 };

static void write_set(Writer *w, uint32_t set)
{
    for (const AttrRow *row = &attr_table[ROW_UNKNOWN + 1]; row->bit; row++)
        if (set & row->bit)
            buf_printf(w->out, " %.*s", (int)strcspn(row->spellings, " "), row->spellings);
}

static void write_sized(Writer *w, const char *before, uint64_t number, const char *after)
{
    if (!number)
        return;
    buf_text(w->out, before);
    buf_uint(w->out, number);
    buf_text(w->out, after);
}

static void write_bound(Writer *w, Wide bound, bool with_type)
{
    if (with_type)
        buf_printf(w->out, "i%u ", bound.width);
    wide_print(w->out, bound, true);
}

/* Whether a call's result has its range as an attribute, rather than as metadata. */
static bool range_is_attribute(const Writer *w, const Attrs *attrs)
{
    return attrs->range_count == 1 && w->version >= FIRST_WITH_RANGE;
}

void write_attrs(Writer *w, const Attrs *attrs)
{
    if (!attrs)
        return;
    write_set(w, attrs->set & ~ATTR_MUSTPROGRESS); /* which an invoke may have from its loop */
    write_sized(w, " align ", attrs->align, "");
    write_sized(w, " dereferenceable(", attrs->dereferenceable, ")");
    write_sized(w, " dereferenceable_or_null(", attrs->dereferenceable_or_null, ")");
    if (w->version >= FIRST_WITH_NOFPCLASS)
        write_sized(w, " nofpclass(", attrs->nofpclass, ")");
    if (attrs->byval) {
        PUT(w, " byval(");
        write_type(w, attrs->byval);
        PUT(w, ")");
    }
    if (range_is_attribute(w, attrs)) {
        PUT(w, " range(");
        write_bound(w, attrs->ranges[0].low, true);
        PUT(w, ", ");
        write_bound(w, attrs->ranges[0].high, false);
        PUT(w, ")");
    }
}

/* The old spellings say less, where they cannot say it all. */
static void write_old_memory(Writer *w, unsigned denied)
{
    const bool no_reads = (denied & DENY_READS) == DENY_READS;
    const bool no_writes = (denied & DENY_WRITES) == DENY_WRITES;
    if (no_reads || no_writes)
        buf_text(w->out, !no_reads ? " readonly" : no_writes ? " readnone" : " writeonly");
    if ((no_reads && no_writes) || denied >> 4 != 3)
        return;
    buf_text(w->out, (denied & 3) == 3        ? " inaccessiblememonly"
                     : (denied >> 2 & 3) == 3 ? " argmemonly"
                                              : " inaccessiblemem_or_argmemonly");
}

void write_function_attrs(Writer *w, const Attrs *attrs)
{
    static const char *const allowed[] = {"readwrite", "write", "read", "none"};
    const unsigned arg = attrs->denied & 3, hidden = attrs->denied >> 2 & 3,
                   other = attrs->denied >> 4 & 3;
    if (attrs->set & ATTR_OPTNONE)
        PUT(w, " noinline");
    write_set(w, attrs->set);
    if (attrs->denied && w->version < FIRST_WITH_MEMORY) {
        write_old_memory(w, attrs->denied);
    } else if (attrs->denied) {
        buf_printf(w->out, " memory(%s", allowed[other]);
        if (arg != other)
            buf_printf(w->out, ", argmem: %s", allowed[arg]);
        if (hidden != other)
            buf_printf(w->out, ", inaccessiblemem: %s", allowed[hidden]);
        PUT(w, ")");
    }
    static const char *const modes[] = {"ieee", "preserve-sign", "positive-zero", "dynamic"};
    for (unsigned i = 0; i < 2 && attrs->set & ATTR_FLUSHES_DENORMALS; i++) {
        const Denormals mode = attrs_denormals(attrs, i ? IEEE_FLOAT : IEEE_DOUBLE);
        buf_printf(w->out, " \"denormal-fp-math%s\"=\"%s,%s\"", i ? "-f32" : "", modes[mode.output],
                   modes[mode.input]);
    }
}

void write_unheld_attrs(Writer *w, Str text, const Attrs *attrs)
{
    Lexer lexer = lexer_at(module_syntax(w->module)->lexicon, text, 0);
    while (lexer.token.kind != TOKEN_END) {
        const Token token = lexer.token;
        const AttrRole role = attr_table[token.word->row].role;
        /* A group, or a word that has no row, may promise anything. */
        const bool may_promise = role == ROLE_PROMISE || token.word->row == ROW_UNKNOWN;
        const bool is_held =
            role == ROLE_HELD || token.word->row == ROW_MEMORY || token.word->row == ROW_CAPTURES;
        const bool is_kept = !is_held && (!may_promise || (attrs && attrs->unmodelled.len));
        if (!lexer_skip_attribute(&lexer))
            return;
        if (is_kept) {
            PUT(w, " ");
            buf_str(w->out, lexer_since(&lexer, token.start));
        }
    }
}

/* ---- Metadata */

static void write_held_metadata(Writer *w, const Value *inst)
{
    const Attrs *attrs = inst->attrs;
    const bool is_load = inst->op == OP_LOAD;
    const bool is_call = inst_is_call(inst) || op_has(inst->op, TRAIT_INTRINSIC);
    if (attrs->range_count && (is_load || (is_call && !range_is_attribute(w, attrs))) &&
        !wide_equal(attrs->ranges[0].low, attrs->ranges[0].high)) {
        for (unsigned i = 0; i < attrs->range_count; i++) {
            buf_text(w->out, i ? ", " : ", !range !{");
            write_bound(w, attrs->ranges[i].low, true);
            PUT(w, ", ");
            write_bound(w, attrs->ranges[i].high, true);
        }
        PUT(w, "}");
    }
    if (is_load || inst->op == OP_INTTOPTR) {
        write_sized(w, ", !dereferenceable !{i64 ", attrs->dereferenceable, "}");
        write_sized(w, ", !dereferenceable_or_null !{i64 ", attrs->dereferenceable_or_null, "}");
    }
    const MetaNode *type = attrs_node(attrs, ROW_TBAA);
    if (type && w->renamer.node && tbaa_is_plain(type))
        buf_printf(w->out, ", !tbaa !%u", w->renamer.node(w->renamer.context, type));
    if (!is_load)
        return;
    if (attrs->set & ATTR_NONNULL)
        PUT(w, ", !nonnull !{}");
    if (attrs->set & ATTR_NOUNDEF)
        PUT(w, ", !noundef !{}");
    write_sized(w, ", !align !{i64 ", attrs->align, "}");
    write_sized(w, ", !nofpclass !{i32 ", attrs->nofpclass, "}");
}

/* A copy of the node with its last two members exchanged; nothing if it is of another shape. */
static void write_swapped_weights(Writer *w, Str reference)
{
    const ModuleSyntax *syntax = module_syntax(w->module);
    Lexer lexer = lexer_for(w->module, reference.ptr);
    if (!metadata_resolve(syntax, &lexer))
        return;
    const uint32_t start = lexer.token.start;
    if (!lexer_accept(&lexer, '!') || !lexer_accept(&lexer, '{'))
        return;
    while (lexer.token.kind == '!' && lexer_skip_metadata(&lexer))
        lexer_accept(&lexer, ',');
    const Str head = lexer_since(&lexer, start);
    Str weights[2];
    for (unsigned i = 0; i < 2; i++) {
        const uint32_t from = lexer.token.start;
        if (!lexer_accept(&lexer, TOKEN_INT_TYPE) || !lexer_accept(&lexer, TOKEN_INTEGER))
            return;
        weights[i] = lexer_since(&lexer, from);
        if (!lexer_accept(&lexer, i ? '}' : ','))
            return;
    }
    buf_printf(w->out, ", !prof %.*s %.*s, %.*s}", STR_ARG(head), STR_ARG(weights[1]),
               STR_ARG(weights[0]));
}

static void write_read_metadata(Writer *w, const Value *inst, const InstSyntax *syntax)
{
    const bool is_same = inst->attrs == syntax->attrs;
    Lexer lexer = lexer_at(module_syntax(w->module)->lexicon, syntax->attachments, 0);
    while (lexer_accept(&lexer, ',')) {
        const Token kind = lexer.token;
        lexer_next(&lexer);
        const uint32_t node = lexer.token.start;
        lexer_skip_metadata(&lexer);
        const Word *word = kind.word;
        bool is_kept = is_same || attr_table[word->row].role == ROLE_HINT || word->row == ROW_LOOP;
        FOR_ATTRS (attr, inst->attrs)
            is_kept |= attr_is_among(attr, attrs_records(syntax->attrs)) &&
                       !attr_table[word->row].bit && word->row != ROW_RANGE &&
                       str_equal(attr->name, (Str){syntax->attachments.ptr + kind.start,
                                                   kind.end - kind.start});
        /* A rebuilt select may have its values the other way round. */
        if (word->row == ROW_DBG ||
            (word->row == ROW_PROF && inst->op == OP_SELECT && inst != syntax->inst))
            is_kept = false;
        if (word->row == ROW_PROF && inst->swapped) {
            write_swapped_weights(w, lexer_since(&lexer, node));
        } else if (is_kept) {
            PUT(w, ", ");
            buf_str(w->out, lexer_since(&lexer, kind.start));
        }
    }
}

void write_attachments(Writer *w, const Value *inst, const InstSyntax *syntax)
{
    if (w->in_place && inst->location.len) {
        PUT(w, ", !dbg ");
        buf_str(w->out, inst->location);
    }
    const bool from_text = w->in_place && syntax;
    if (from_text && syntax->attachments.len)
        write_read_metadata(w, inst, syntax);
    if (inst->attrs && !(from_text && inst->attrs == syntax->attrs))
        write_held_metadata(w, inst);
}
