/* A form: one rule with its lists, alternatives and definitions expanded, and its types inferred.
 * The matcher and the gate work from the same forms, and Alive's language is read into them too.
 *
 * A form is a DAG of expressions. An expression's operands have lower ids than it has. */
#ifndef RULE_FORM_H
#define RULE_FORM_H

#include "rule/fact.h"
#include "rule/rule.h"
#include "support/bits.h"

enum {
    FORM_MAX_EXPRS = 1024,
    FORM_MAX_WEIGHT = 1 << 14, /* of an expression, with shared operands counted each time */
    FORM_MAX_DEPTH = 128,
    RULE_MAX_FORMS = 1024,
    PRED_WIDTH = 8, /* a predicate is computed with as an integer of this width */
};

/* ---- Types. A value has a variable for its scalar type, and another for its shape. */

enum {
    SORT_INT = 1 << 0,
    SORT_FLOAT = 1 << 1,
    SORT_PTR = 1 << 2,
    SORT_PAIR = 1 << 3, /* the results of a with.overflow */
    SORT_ARRAY = 1 << 4,
    SORT_OTHER = 1 << 5,
    SORT_VOID = 1 << 6,
    SORT_ICMP = 1 << 7, /* predicates */
    SORT_FCMP = 1 << 8,
    SORT_SCALAR = 1 << 9, /* shapes */
    SORT_VECTOR = 1 << 10,
    SORT_VALUE = SORT_INT | SORT_FLOAT | SORT_PTR | SORT_PAIR | SORT_ARRAY | SORT_OTHER,
    SORT_PRED = SORT_ICMP | SORT_FCMP,
    SORT_SHAPE = SORT_SCALAR | SORT_VECTOR,
};

typedef struct Expr Expr;
typedef struct TypeVar TypeVar;
struct TypeVar {
    TypeVar *parent; /* that it was unified with; NULL in all that a finished form refers to */
    uint16_t sorts;  /* that it may still be */
    uint16_t index;  /* in the form's `vars` */
    bool matched;    /* the pattern determines it */
    bool built;      /* an instruction has it, and not only a constant expression */
    /* A width, 1 + an IeeeFormat, or a count of lanes or elements; 0 if it is open. */
    unsigned size;
    TypeVar *element; /* of a pair or an array */
    /* Where nothing else determines it: a shape is that of this expression, and a scalar type is
     * the integer that holds the operand of this bitcast. */
    const Expr *like;
};

/* ---- Expressions */

typedef enum {
    EXPR_INPUT,
    EXPR_SYMBOL,  /* a constant or a predicate that the pattern names */
    EXPR_NUMBER,  /* `text`, and `number` unless `is_big` or a float */
    EXPR_PRED,    /* `pred` */
    EXPR_SPECIAL, /* `op` is OP_POISON, OP_UNDEF, OP_ZERO or OP_AGGREGATE */
    EXPR_INST,    /* for a getelementptr, `number` is the size of an element */
    EXPR_CALC,    /* `op`, computed on constants */
    EXPR_WIDTH,
    EXPR_FLAG,        /* whether the operand has `flags` */
    EXPR_PRED_CHANGE, /* `number` is a PredChange */
    EXPR_FACT,        /* `asked`; the last operand is what it means, if it has_meaning */
} ExprKind;

typedef enum {
    CHANGE_SWAPPED,
    CHANGE_INVERSE,
    CHANGE_SIGNED,
    CHANGE_UNSIGNED,
    CHANGE_STRICT,
    CHANGE_NONSTRICT,
} PredChange;

Pred pred_changed(Pred pred, PredChange change);

/* What an expression's value depends on, beyond types, flags and predicates. The constant folder is
 * not trusted, so the gate leaves what needs it to the verifier, as it does what needs symbols. */
enum { ON_SYMBOLS = 1 << 0, ON_VALUES = 1 << 1, ON_FACTS = 1 << 2, ON_FOLDER = 1 << 3 };

struct Expr {
    ExprKind kind : 8;
    Op op : 16;
    Pred pred : 8;
    uint8_t depends;
    bool resizes : 1; /* a cast that extends, truncates or does nothing, as the types need */
    bool is_big : 1;
    bool in_pattern : 1; /* the matcher binds it to a value */
    bool reused : 1;     /* it is in the pattern, and the result reads it, perhaps through others */
    /* If it is poison, so is the pattern, and the result cannot be UB. Then the rule holds. */
    bool poison_settles : 1;

    uint16_t id, depth;
    uint32_t offset, weight;
    Flags flags;
    unsigned arg_count;
    Expr **args;
    Expr *pred_expr;         /* of a comparison whose predicate is not simply `pred` */
    TypeVar *scalar, *shape; /* a constant has no shape until an instruction uses it */
    Str text;                /* a name, or a number's spelling */
    Wide as_float;           /* the number, as it was last read in a format of up to 64 bits */
    IeeeFormat float_format;
    union {
        int64_t number;
        const Fact *asked;
        uint8_t denied; /* of a call: its DENY_ bits */
    };
};

/* One operand of the pattern. A step comes after the one that first visits its `user`. */
typedef struct {
    const Expr *expr, *user;
    unsigned index;
    bool is_first;      /* visit of `expr` */
    bool is_first_pred; /* visit of its predicate variable */
} Step;

typedef struct {
    Expr *inst;
    Flags flag;
    Expr *condition; /* NULL for always */
} Keep;

typedef enum { MEASURE_FALLS, MEASURE_TIES, MEASURE_GROWS } Measure;

/* A statement of an Alive rule's source, and the one of that name in its target. */
typedef struct {
    Expr *before, *after;
} Claim;

typedef VEC(Expr *) Exprs;

typedef struct {
    const Rule *rule;
    Str choices;     /* which form of the rule it is, as in "op = or" */
    uint64_t number; /* and the same, with a digit for each choice */
    Exprs exprs;
    VEC(TypeVar *) vars;
    TypeVar *boolean;
    Expr *pattern, *result;
    Exprs conditions;
    VEC(Keep) keeps;
    Bits widths, named_widths; /* as declared, with bit 0 for width 1; no widths for no limit */
    Measure allowed;           /* by a marker */

    /* Of an Alive rule: all its statements in order, and what they claim beside the root's. */
    bool from_alive;
    Exprs before, after;
    VEC(Claim) claims;

    /* Set by form_finish. */
    VEC(Step) steps;
    Measure measure;
    bool can_apply; /* false for an Alive rule that can be proved but is no pattern and result */
    bool takes_poison_lanes;
    bool is_lanewise;
    bool is_plain; /* lane-wise, with no undef and no operation that makes a choice */
} Form;

typedef VEC(Form *) Forms;

/* Compiles the rule if need be. */
const Forms *rule_forms(const Rule *rule);
/* Compiles anew just the form of that number, of a rule that is known to have no error. */
const Form *rule_form(const Rule *rule, uint64_t number);

/* ---- Building. What returns NULL or false has reported an error at `offset`. */

typedef struct {
    Arena *arena;
    const Source *source;
    Diag *diag;
    uint32_t offset;
    Form *form;
} FormBuilder;

void form_start(FormBuilder *builder, const Rule *rule);
bool form_finish(FormBuilder *builder);
PRINTF_LIKE(2) Expr *form_fail(FormBuilder *builder, const char *format, ...);

/* An expression whose scalar type is `scalar`, with no constraint on its operands. */
Expr *expr_new(FormBuilder *builder, ExprKind kind, TypeVar *scalar, unsigned arg_count,
               Expr *const *args);
Expr *expr_number(FormBuilder *builder, Str text);
/* An EXPR_INST or an EXPR_CALC. A comparison has its predicate as a first operand. */
Expr *expr_operation(FormBuilder *builder, ExprKind kind, Op op, unsigned arg_count,
                     Expr *const *args);
bool expr_add_flags(FormBuilder *builder, Expr *inst, Flags flags);

/* Whether binding_eval computes the operation by itself. */
static inline bool calc_is_simple(Op op)
{
    static const bool simple[OP_COUNT] = {
        [OP_ADD] = true,  [OP_SUB] = true,   [OP_MUL] = true,        [OP_UDIV] = true,
        [OP_UREM] = true, [OP_AND] = true,   [OP_OR] = true,         [OP_XOR] = true,
        [OP_SHL] = true,  [OP_LSHR] = true,  [OP_ASHR] = true,       [OP_CTPOP] = true,
        [OP_CTLZ] = true, [OP_CTTZ] = true,  [OP_BITREVERSE] = true, [OP_ZEXT] = true,
        [OP_SEXT] = true, [OP_TRUNC] = true, [OP_SELECT] = true,     [OP_ICMP] = true,
    };
    return simple[op];
}

static inline Flags flags_completed(Flags flags)
{
    return flags & FLAG_INBOUNDS ? flags | FLAG_NUSW : flags;
}

static inline bool expr_is_constant(const Expr *expr)
{
    return !(expr->depends & ON_VALUES);
}

static inline bool expr_is_conjunction(const Expr *expr)
{
    return expr->kind == EXPR_CALC && expr->op == OP_SELECT && expr->args[2]->kind == EXPR_NUMBER &&
           !expr->args[2]->is_big && !expr->args[2]->number;
}

/* ---- Type inference */

TypeVar *var_new(FormBuilder *builder, unsigned sorts, unsigned size);
TypeVar *var_find(TypeVar *var);
bool var_unify(FormBuilder *builder, TypeVar *a, TypeVar *b);
bool var_restrict(FormBuilder *builder, TypeVar *var, unsigned sorts, unsigned size);
/* A variable for a type such as i8 or half; NULL, with no error, if that is not one's name. */
TypeVar *var_named(FormBuilder *builder, Str name);
TypeVar *expr_shape(FormBuilder *builder, Expr *expr);
bool expr_same_type(FormBuilder *builder, Expr *a, Expr *b);
/* Constrains the types of an operation and of its operands. */
bool expr_infer(FormBuilder *builder, Expr *expr);
/* How many operands an opcode takes, its predicate included; 0 if rules cannot have it. */
unsigned rule_op_arity(Op op);
/* Two float operations give way to the integer ones of their names. */
Str rule_op_name(Op op);

#endif
