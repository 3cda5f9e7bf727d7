/* A draft: a rule in the making, in a form that is quick to change, to run and to print. Nothing
 * about it is believed until the gate has proved its text.
 *
 * Its instructions are steps, and its constant expressions and conditions are calcs. Calcs never
 * change, so a copy of a draft shares them. A row gives each type and variable a value. */
#ifndef LEARN_DRAFT_DRAFT_H
#define LEARN_DRAFT_DRAFT_H

#include "ir/pair.h"
#include "learn/draft/compute.h"
#include "rule/form.h"

enum { DRAFT_TYPES = 14, DRAFT_VARIABLES = 32, DRAFT_STEPS = 96, DRAFT_CLAUSES = 32 };

/* Every draft has these types: i1, and the i32 in which widths are compared. */
enum { TYPE_OF_TRUTH, TYPE_OF_WIDTHS };

typedef uint32_t VariableSet;

static inline VariableSet variable_set(unsigned index)
{
    return (VariableSet)1 << index;
}

typedef struct {
    Bits values[DRAFT_VARIABLES];
    Scalar types[DRAFT_TYPES];
    VariableSet poison;
    uint16_t shape;
    uint8_t dullness; /* how many of the pattern's instructions do nothing of interest */
} Row;

/* ---- Calcs */

typedef enum {
#define WORD(name, ...) WORD_##name,
#include "learn/draft/words.def"
#undef WORD
    WORD_COUNT
} Word;

typedef enum { GIVES_SAME, GIVES_TRUTH, GIVES_FACT } Gives;

typedef struct {
    const char *name, *operands;
    Gives gives;
    unsigned cost;
} WordInfo;

extern const WordInfo word_table[WORD_COUNT];

typedef enum {
    CALC_VARIABLE,
    CALC_NUMBER, /* `number`, sign-extended; `real` in a float type; or only `text` */
    CALC_WIDTH,  /* of the type `index` */
    CALC_OP,
    CALC_WORD,
    CALC_CHANGE, /* of a predicate; `index` is a PredChange */
    CALC_FACT,   /* of a rule that was read: poison in any of `about`, or else its operand */
    CALC_POISON,
    CALC_BY_SHAPE, /* `text`, which has one of `meanings` in each shape */
} CalcKind;

typedef struct Calc Calc;
struct Calc {
    CalcKind kind : 8;
    Op op : 16;
    Pred pred : 8;
    uint8_t type, index; /* `index` is a variable's or a Word, unless the kind says otherwise */
    uint8_t count;
    bool asks; /* it has a fact */
    VariableSet mentions, about;
    const Calc *args[3]; /* a comparison's third is its predicate, if that is computed */
    union {
        Bits number;
        double real;
        const Calc *const *meanings;
    };
    const char *text;
};

typedef VEC(const Calc *) Calcs;

/* ---- Drafts */

typedef struct {
    unsigned sorts;   /* SORT_ bits */
    const Type *type; /* a scalar one: the example's, or the one that a rule states */
    bool is_fixed;
    bool is_merged;   /* only a tag makes its values have one type */
    bool is_offset;   /* of a getelementptr, which nobody wants at other widths */
    bool is_nameless; /* a condition has no way to mention it */
    uint8_t like;     /* if not 0, it is the integer as wide as that type */
} DraftType;

typedef enum {
    ROLE_INPUT,
    ROLE_SYMBOL,  /* a constant or a predicate of the pattern */
    ROLE_UNKNOWN, /* a constant of the result, which needs a `value` */
    ROLE_FLAG,    /* whether an instruction of the pattern has one */
    ROLE_LABEL,   /* an instruction of the pattern */
} Role;

typedef struct {
    Role role;
    uint8_t type;
    bool is_amount;      /* of a shift */
    bool is_lane;        /* the index of one, which only the gate can free */
    const Calc *value;   /* what it stands for; NULL if it is free */
    const Calc *given;   /* the example's constant */
    const Value *origin; /* in the example */
    Str name;            /* as a rule has it, or as draft_print last chose it */
} Variable;

typedef struct {
    Operation operation; /* OP_ARG for a leaf */
    const Value *origin; /* in the example */
    const Calc *calc;    /* a leaf, or a computed predicate */
    uint8_t type, count, args[3];
    uint8_t label; /* 1 + its variable, if it has one */
    bool in_pattern;
    bool resizes; /* a cast that goes either way, or does nothing */
    bool opens;   /* no earlier step is bound to have its type */
} DraftStep;

/* A flag that a step has under a condition: a calc, or else that steps of the pattern have it. */
typedef struct {
    uint8_t step;
    Flags flag;
    const Calc *condition;
    uint8_t source_count, sources[4];
} DraftKeep;

/* One form of the rule. Operands come before their users, and the pattern before the result. */
typedef struct {
    DraftStep steps[DRAFT_STEPS];
    DraftKeep keeps[DRAFT_CLAUSES];
    const Calc *conditions[DRAFT_CLAUSES];
    unsigned step_count, keep_count, condition_count;
    uint8_t pattern, result;
} Shape;

typedef struct {
    Arena *arena;
    DraftType types[DRAFT_TYPES];
    Variable variables[DRAFT_VARIABLES];
    unsigned type_count, variable_count;
    Shape *shapes;
    unsigned shape_count;
    bool can_run;
    bool picks_lanes;   /* so that running it says less */
    bool adds_flags;    /* the example does nothing else */
    Row *example;       /* NULL for a rule that was read */
    const char *widths; /* the list of a `widths` clause, or NULL */
    Measure measure;
} Draft;

/* With one empty shape for each that is asked for. */
Draft draft_new(Arena *arena, Context *context, unsigned shape_count);
/* One that can be changed without changing the original. */
Draft draft_copy(const Draft *draft);
/* Those of the role that have no `value`. */
VariableSet draft_free(const Draft *draft, Role role);
/* Those that every shape has. */
VariableSet draft_shared(const Draft *draft);
/* To each shape. A conjunction becomes several. False if there is no room. */
bool draft_add_condition(Draft *draft, const Calc *condition);

/* A copy of `model` whose `mentions` and `asks` are worked out. */
const Calc *calc_new(const Draft *draft, Calc model);
const Calc *calc_variable(const Draft *draft, unsigned index);
/* In an integer or a float type. */
const Calc *calc_number(const Draft *draft, unsigned type, int64_t number);
/* The result has the type of `a`. */
const Calc *calc_binary(const Draft *draft, Op op, const Calc *a, const Calc *b);
const Calc *calc_compare(const Draft *draft, Pred pred, const Calc *a, const Calc *b);
const Calc *calc_not(const Draft *draft, const Calc *a);
const Calc *calc_or(const Draft *draft, const Calc *a, const Calc *b);
const Calc *calc_and(const Draft *draft, const Calc *a, const Calc *b);
const Calc *calc_fact(const Draft *draft, Word word, unsigned variable);

/* Through any variables that have a `value`. */
const Calc *calc_resolve(const Draft *draft, const Calc *calc);
/* The free variables that it comes to. */
VariableSet calc_mentions(const Draft *draft, const Calc *calc);
/* About the number of its words, where a literal next to 0 is part of its operator. */
unsigned calc_size(const Calc *calc);
bool calc_is_number(const Draft *draft, const Calc *calc, int64_t number);
bool calc_is_and(const Calc *calc);
bool calc_is_or(const Calc *calc);

/* A calculation or a word, on these operands. False if it is undefined. */
bool calc_apply(const Calc *calc, const Row *row, const Bits *args, Bits *result);
/* False if it is undefined, or an input that is poison. */
bool calc_evaluate(const Draft *draft, const Calc *calc, const Row *row, Bits *result);
bool calc_holds(const Draft *draft, const Calc *calc, const Row *row);

/* ---- from_pair.c */

typedef struct {
    VEC(const Value *) cuts; /* instructions of `before` that are taken for inputs */
    bool rebuilds;           /* the result reuses none of the pattern's instructions */
    bool merges_types;       /* values of one type share it, though the rule need not */
} Reading;

/* Whether the rule language has such an instruction. */
bool draft_can_have(const Value *inst);
/* The pair as a rule for its own types and constants alone; attributes and assumptions are left
 * out. False, with a located error, if the rule language cannot say it. */
bool draft_from_pair(Draft *draft, Arena *arena, const Pair *pair, const Reading *reading,
                     Diag *diag);

/* ---- from_rule.c */

/* `can_run` is false if the rule is too large, or has what cannot be computed. */
Draft draft_from_rule(Arena *arena, Context *context, const Rule *rule);

/* ---- print.c */

/* The text of a draft that came from a pair. Names its variables. */
void draft_print(Buf *out, Draft *draft, Str name);
/* An expression among the variables of a draft that came from a rule, or has been printed. */
void calc_print(Buf *out, Draft *draft, const Calc *calc);

#endif
