/* Which types are worth a proof. Narrow and odd widths find most mistakes and cost little; the
 * machine widths are those that real code has. With several free widths only samples are taken. */
#include "rule/extent.h"

enum { MAX_CHOSEN = 8 }; /* types of one form */

#define WIDTH(n) ((Bits)1 << ((n)-1))
#define UP_TO(n) (WIDTH((n) + 1) - 1)

/* The free widths of an instance all come from one of two sets. */
typedef struct {
    Bits narrow, machine;
} Widths;

static Widths widths_for(const Form *form, unsigned free_widths, bool all_widths)
{
    const Bits machine = WIDTH(8) | WIDTH(16) | WIDTH(32) | WIDTH(64);
    const Bits edges = machine | UP_TO(8) | WIDTH(13) | WIDTH(31) | WIDTH(33) | WIDTH(63);
    const Bits widest = form->from_alive ? 0 : WIDTH(128);
    Widths widths;
    if (free_widths <= 1 || (free_widths == 2 && form->from_alive && all_widths))
        widths = all_widths ? (Widths){UP_TO(64), widest} : (Widths){UP_TO(5) | WIDTH(7), machine};
    else if (free_widths == 2)
        widths = all_widths ? (Widths){UP_TO(12), edges | widest}
                            : (Widths){UP_TO(4), machine | WIDTH(1)};
    else if (free_widths == 3)
        widths = all_widths ? (Widths){UP_TO(6), machine | WIDTH(1) | widest}
                            : (Widths){UP_TO(4), machine & ~WIDTH(16)};
    else
        widths = (Widths){free_widths == 4 ? UP_TO(4) : UP_TO(2),
                          free_widths == 4 && all_widths ? machine : 0};
    if (form->widths)
        widths = (Widths){widths.narrow & form->widths,
                          (widths.machine & form->widths) | form->named_widths};
    return widths;
}

bool extent_chooses(const Form *form, const TypeVar *var)
{
    if (var->size || var->element || var->sorts & (SORT_PRED | SORT_VOID))
        return false;
    if (var->sorts & SORT_SHAPE)
        return var->sorts == SORT_VECTOR;
    /* A bitcast's result is an integer of its operand's size, unless it has to be a float. */
    if (var->like && var->sorts & SORT_INT && var->like->args[0]->scalar->index < var->index)
        return false;
    return var->matched || (form->from_alive && var->built);
}

static unsigned count_free_widths(const Form *form)
{
    unsigned count = 0;
    VEC_EACH (TypeVar *, it, &form->vars)
        count += extent_chooses(form, *it) && (*it)->sorts & SORT_INT;
    return count;
}

bool extent_takes_samples(const Form *form)
{
    return count_free_widths(form) > 1U + form->from_alive;
}

bool extent_is_cut(const Form *form, bool all_widths)
{
    const Widths asked = widths_for(&(Form){0}, 1, all_widths);
    return form->widths && (asked.narrow | asked.machine) & ~form->widths;
}

static bool widths_are_proved(const Binding *binding)
{
    Bits used = 0;
    unsigned count = 0;
    VEC_EACH (TypeVar *, it, &binding->form->vars) {
        const Type *type = binding->types[(*it)->index];
        if (!((*it)->sorts & SORT_INT) || !extent_chooses(binding->form, *it) ||
            type->kind != TYPE_INT)
            continue;
        if (type->width > BITS_MAX_WIDTH)
            return false;
        used |= WIDTH(type->width);
        count++;
    }
    const Widths widths = widths_for(binding->form, count, false);
    return count <= MAX_CHOSEN && (!(used & ~widths.narrow) || !(used & ~widths.machine));
}

/* The gate takes a shape that the rule leaves open for a scalar, or for that which it is `like`. */
static bool is_as_proved(const Binding *binding, const Expr *cast)
{
    const TypeVar *from = cast->args[0]->shape, *to = cast->shape;
    const Type *operand = binding->types[from->index], *result = binding->types[to->index];
    if (to->sorts == SORT_SHAPE && to->like)
        return operand->kind == TYPE_VECTOR
                   ? result->kind == TYPE_VECTOR && result->count == operand->count
                   : result->kind != TYPE_VECTOR;
    return !(from->sorts == SORT_SHAPE && !from->like && operand->kind == TYPE_VECTOR) &&
           !(to->sorts == SORT_SHAPE && result->kind == TYPE_VECTOR);
}

bool extent_has_shapes(const Binding *binding)
{
    const Form *form = binding->form;
    bool has_vectors = false, scalar_chooses = false;
    VEC_EACH (Expr *, it, &form->exprs) {
        const Expr *expr = *it;
        if (expr->kind == EXPR_INST && expr->op == OP_BITCAST && !is_as_proved(binding, expr))
            return false;
        if (expr->shape && expr->shape->sorts == SORT_SHAPE) {
            const bool is_vector = binding->types[expr->shape->index]->kind == TYPE_VECTOR;
            has_vectors |= is_vector;
            scalar_chooses |= !is_vector && (expr->op == OP_FREEZE || expr->op == OP_UNDEF);
        }
    }
    return !(has_vectors && scalar_chooses);
}

bool extent_is_trusted(const Binding *binding)
{
    if (!binding->form->is_plain)
        return false;
    for (unsigned i = 0; i < binding->form->vars.len; i++) {
        const Type *type = binding->types[i];
        const bool is_shape = binding->form->vars.items[i]->sorts & SORT_SHAPE;
        if (is_shape ? type->kind == TYPE_VECTOR : type->kind != TYPE_INT || type->name.len)
            return false;
    }
    return widths_are_proved(binding);
}

/* ---- Enumeration */

typedef struct {
    Binding *binding;
    bool all_widths;
    ExtentVisitor *visit;
    void *state;
    const TypeVar *vars[MAX_CHOSEN];
    const Type *chosen[MAX_CHOSEN];
    unsigned count;
    Bits widths, seen; /* to take integers from now, and those of the pass before */
} Walk;

static bool visit_chosen(Walk *walk)
{
    Binding *binding = walk->binding;
    Bits used = 0;
    memset(binding->types, 0, binding->form->vars.len * sizeof *binding->types);
    for (unsigned i = 0; i < walk->count; i++) {
        binding->types[walk->vars[i]->index] = walk->chosen[i];
        used |= walk->chosen[i]->kind == TYPE_INT ? WIDTH(walk->chosen[i]->width) : 0;
    }
    if (walk->seen && !(used & ~walk->seen))
        return true;
    return !binding_complete(binding) || walk->visit(walk->state, binding);
}

static bool walk_from(Walk *walk, unsigned index);

static bool walk_with(Walk *walk, unsigned index, const Type *type)
{
    walk->chosen[index] = type;
    return walk_from(walk, index + 1);
}

static bool walk_floats(Walk *walk, unsigned index)
{
    const Form *form = walk->binding->form;
    for (IeeeFormat format = 0; format < IEEE_FORMAT_COUNT; format++) {
        const bool is_usual = format == IEEE_HALF || format == IEEE_FLOAT || format == IEEE_DOUBLE;
        const bool is_rare = walk->all_widths && !form->from_alive && format != IEEE_X87;
        const bool is_allowed = !form->widths || form->widths & WIDTH(ieee_info(format)->width);
        if ((is_usual || is_rare) && is_allowed &&
            !walk_with(walk, index, type_float(walk->binding->module->context, format)))
            return false;
    }
    return true;
}

static bool walk_from(Walk *walk, unsigned index)
{
    if (index == walk->count)
        return visit_chosen(walk);
    Context *context = walk->binding->module->context;
    const unsigned sorts = walk->vars[index]->sorts;
    if (sorts == SORT_VECTOR)
        return walk_with(walk, index, type_vector(context, type_int(context, 1), 2)) &&
               walk_with(walk, index, type_vector(context, type_int(context, 1), 3));
    for (unsigned width = 1; sorts & SORT_INT && width <= BITS_MAX_WIDTH; width++)
        if (walk->widths & WIDTH(width) && !walk_with(walk, index, type_int(context, width)))
            return false;
    if (sorts & SORT_INT) {
        /* What takes any type is tried at one float as well, whose rules are not an integer's. */
        return !(sorts & SORT_FLOAT) || walk->binding->form->from_alive ||
               walk_with(walk, index, type_float(context, IEEE_HALF));
    }
    return sorts & SORT_FLOAT ? walk_floats(walk, index)
                              : walk_with(walk, index, type_ptr(context, 0));
}

bool extent_visit(Binding *binding, bool all_widths, ExtentVisitor *visit, void *state)
{
    Walk walk = {.binding = binding, .all_widths = all_widths, .visit = visit, .state = state};
    VEC_EACH (TypeVar *, it, &binding->form->vars) {
        if (!extent_chooses(binding->form, *it))
            continue;
        if (walk.count == MAX_CHOSEN)
            return false;
        walk.vars[walk.count++] = *it;
    }
    const Widths widths = widths_for(binding->form, count_free_widths(binding->form), all_widths);
    walk.widths = widths.narrow;
    if (walk.widths && !walk_from(&walk, 0))
        return true;
    walk.seen = widths.narrow;
    walk.widths = widths.machine;
    walk_from(&walk, 0);
    return true;
}
