/* Instructions other than calls, laid out as LLVM prints them. */
#include "ir/llvm/writer.h"

static void write_block_name(Writer *w, const Block *block)
{
    PUT(w, "%");
    buf_str(w->out, w->block_names[block->id]);
}

void write_label(Writer *w, const Block *block)
{
    PUT(w, "label ");
    write_block_name(w, block);
}

static void write_operands(Writer *w, const Value *inst, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (i)
            PUT(w, ",");
        PUT(w, " ");
        write_typed(w, value_arg(inst, i));
    }
}

static void write_leading_type(Writer *w, const Type *type)
{
    PUT(w, " ");
    write_type(w, type);
}

static void write_align(Writer *w, const Value *inst)
{
    PUT(w, ", align ");
    buf_uint(w->out, inst_align(inst));
}

static void write_alloca(Writer *w, const Value *inst)
{
    const Value *count = value_arg(inst, 0);
    write_leading_type(w, inst->pointee);
    if (count->op != OP_CONST || count->type->width != 32 || count->bits.word != 1) {
        PUT(w, ",");
        write_operands(w, inst, 1);
    }
    write_align(w, inst);
    if (inst->type->address_space)
        buf_printf(w->out, ", addrspace(%u)", inst->type->address_space);
}

static void write_member_access(Writer *w, const Value *inst)
{
    const unsigned values = inst->op == OP_INSERTVALUE ? 2 : 1;
    write_operands(w, inst, values);
    for (unsigned i = values; i < inst->arg_count; i++) {
        PUT(w, ", ");
        buf_uint(w->out, value_arg(inst, i)->bits.word);
    }
}

static void write_phi(Writer *w, const Value *inst)
{
    write_leading_type(w, inst->type);
    for (unsigned i = 0; i < inst->arg_count; i++) {
        buf_text(w->out, i ? ", [ " : " [ ");
        write_value(w, value_arg(inst, i));
        PUT(w, ", ");
        write_block_name(w, inst->targets[i]);
        PUT(w, " ]");
    }
}

static void write_switch(Writer *w, const Value *inst)
{
    for (unsigned i = 0; i < inst->arg_count; i++) {
        buf_text(w->out, i ? "\n    " : " ");
        write_typed(w, value_arg(inst, i));
        PUT(w, ", ");
        write_label(w, inst->targets[i]);
        if (!i)
            PUT(w, " [");
    }
    PUT(w, "\n  ]");
}

/* Each operand with its type, and then the targets. */
static void write_plainly(Writer *w, const Value *inst)
{
    write_operands(w, inst, inst->arg_count);
    for (unsigned i = 0; i < inst->target_count; i++) {
        buf_text(w->out, i || inst->arg_count ? ", " : " ");
        write_label(w, inst->targets[i]);
    }
    if (op_has(inst->op, TRAIT_CAST)) {
        PUT(w, " to ");
        write_type(w, inst->type);
    }
    if (inst->op == OP_RET && !inst->arg_count)
        PUT(w, " void");
    if (inst->op == OP_LOAD || inst->op == OP_STORE)
        write_align(w, inst);
}

static void write_operation(Writer *w, const Value *inst)
{
    buf_str(w->out, op_info(inst->op)->name);
    write_flags(w, inst);
    switch (inst->op) {
    case OP_ALLOCA: write_alloca(w, inst); return;
    case OP_EXTRACTVALUE:
    case OP_INSERTVALUE: write_member_access(w, inst); return;
    case OP_PHI: write_phi(w, inst); return;
    case OP_SWITCH: write_switch(w, inst); return;
    case OP_GEP:
    case OP_LOAD:
        write_leading_type(w, inst->op == OP_GEP ? inst->pointee : inst->type);
        PUT(w, ",");
        break;
    case OP_OPAQUE:
    case OP_OPAQUE_TERMINATOR:
        PUT(w, " ");
        write_quoted(w->out, inst_opaque_name(inst));
        break;
    default:
        if (form_arity(op_info(inst->op)->form) == 2) {
            write_operands(w, inst, 1);
            PUT(w, ", ");
            write_value(w, value_arg(inst, 1));
            return;
        }
    }
    write_plainly(w, inst);
}

static void write_template(Writer *w, const Value *inst, const Template *template)
{
    uint32_t done = 0;
    for (uint32_t i = 0; i < template->hole_count; i++) {
        const Hole *hole = &template->holes[i];
        write_source_text(w, (Str){template->text.ptr + done, hole->span.start - done});
        if (hole->is_target)
            write_block_name(w, inst->targets[hole->index]);
        else
            write_value(w, value_arg(inst, hole->index));
        done = hole->span.end;
    }
    write_source_text(w, (Str){template->text.ptr + done, template->text.len - done});
}

/* NULL if the instruction has none from LLVM text, or has become something else. */
static const InstSyntax *syntax_of(const Writer *w, const Value *inst)
{
    const InstSyntax *syntax = module_syntax(w->module) ? inst->syntax : NULL;
    if (!syntax || syntax->op != inst->op ||
        (syntax->template && syntax->template->hole_count != inst->arg_count + inst->target_count))
        return NULL;
    return syntax;
}

void write_inst(Writer *w, const Value *inst)
{
    const InstSyntax *syntax = syntax_of(w, inst);
    if (inst->type->kind != TYPE_VOID) {
        write_value(w, inst);
        PUT(w, " = ");
    }
    if (syntax && syntax->template)
        write_template(w, inst, syntax->template);
    else if (inst_is_call(inst) || op_has(inst->op, TRAIT_INTRINSIC))
        write_call(w, inst, syntax);
    else
        write_operation(w, inst);
    write_attachments(w, inst, syntax);
}
