#include "tools/peepopt/listing.h"

#include "rule/extent.h"
#include "rule/gate/prove.h"
#include "rule/set.h"

typedef struct {
    TypeSet types;
    bool is_trusted;
} Extent;

static bool note_typing(void *state, Binding *binding)
{
    Extent *extent = state;
    type_set_add(&extent->types, binding);
    extent->is_trusted |= extent_is_trusted(binding);
    return true;
}

static void list_for_lines(Buf *out, const ForList *list)
{
    if (!list)
        return;
    list_for_lines(out, list->outer);
    buf_printf(out, "for %.*s\n", STR_ARG(list->text));
}

static void list_rule(Buf *out, Module *module, const Rule *rule)
{
    Arena arena = {0};
    Extent extent = {0};
    const Forms *forms = rule_forms(rule);
    VEC_EACH (Form *, it, forms) {
        Binding binding = binding_new(module, &arena, *it);
        extent_visit(&binding, (*it)->from_alive, note_typing, &extent);
    }
    const Source *source = rule_source(rule);
    const Str text = rule_text(rule);
    list_for_lines(out, rule->lists);
    buf_printf(out, "%.*s\n  # %s:%u; pack %s; %u form%s; proved where it applies at %.*s%s\n\n",
               STR_ARG(text), source->name,
               source_position(source, (size_t)(text.ptr - source->text.ptr)).line, rule_pack(rule),
               forms->len, forms->len == 1 ? "" : "s",
               STR_ARG(type_set_text(&arena, &extent.types)),
               extent.is_trusted ? "" : "; always checked as it fires");
    arena_release(&arena);
}

void listing_write(Buf *out, const RuleSet *set)
{
    Context context = {0};
    Module *module = module_new(&context);
    for (unsigned i = 0; i < rules_count(set); i++)
        list_rule(out, module, rules_at(set, i));
    arena_release(&context.arena);
}
