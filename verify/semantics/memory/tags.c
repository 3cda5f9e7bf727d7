/* Metadata makes two accesses UB together, whenever they run, or one UB beside what it says is
 * constant. So the target adds no UB if each byte of each of its tagged accesses is vouched for:
 * the source accesses that byte too, writes it if the target does, and has a tag that says as much.
 *
 * The two may number their scopes differently. Any fixed map from the target's to the source's will
 * do for that argument, so it is guessed. Each run of a declaration starts an instance of its
 * scope, and only accesses in one instance are apart. */
#include "verify/semantics/memory/tags.h"

#include "ir/alias.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/memory/difference.h"
#include "verify/semantics/memory/pointer.h"

enum { MAX_CLASHES = 256, INSTANCE_BITS = 32 };

static Tag tag_of(const Value *inst)
{
    return (Tag){attrs_node(inst->attrs, ROW_TBAA),
                 attrs_node(inst->attrs, ROW_TBAA_STRUCT),
                 attrs_node(inst->attrs, ROW_SCOPES),
                 attrs_node(inst->attrs, ROW_APART_FROM),
                 attrs_find(inst->attrs, ROW_INVARIANT) != NULL,
                 attrs_find(inst->attrs, ROW_CANNOT_TRAP) != NULL};
}

/* ---- Scopes */

/* Every cycle through a block has an edge from at or after it to at or before it, by rank. */
static void find_repeated(Encoder *e, const Function *function, IntMap *repeated)
{
    IntMap seen = {0};
    uint32_t loop_end = 0;
    VEC_EACH (Block *, block, &function->ordered) {
        VEC_EACH (Block *, pred, &(*block)->preds)
            loop_end = (*pred)->rank >= loop_end ? (*pred)->rank + 1 : loop_end;
        FOR_INSTS (inst, *block) {
            const MetaNode *scope = inst->op == OP_SCOPE_DECL ? scope_declared(inst) : NULL;
            if (scope && ((*block)->rank < loop_end || ptrmap_get(&seen, scope)))
                ptrmap_put(e->arena, repeated, scope, inst);
            if (scope)
                ptrmap_put(e->arena, &seen, scope, inst);
        }
    }
}

typedef VEC(const MetaNode *) Scopes;

/* In the order in which they are first named. */
static Scopes list_scopes(Encoder *e, const Function *function, IntMap *seen)
{
    Scopes scopes = {0};
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            FOR_ATTRS (attr, inst->attrs)
                for (unsigned i = 0;
                     attr_row(attr)->marks & MARK_NAMES_SCOPES && i < attr->node->count; i++) {
                    const MetaNode *scope = attr->node->members[i];
                    if (scope_domain(scope) && !ptrmap_get(seen, scope)) {
                        ptrmap_put(e->arena, seen, scope, inst);
                        VEC_PUSH(e->arena, &scopes, scope);
                    }
                }
    return scopes;
}

/* A scope that the source lacks is taken for the next one there that has its name, or else for the
 * last such one, which it may be a copy of. */
static void guess_origins(Encoder *e, Tags *tags)
{
    IntMap seen = {0}, taken = {0};
    const Scopes old = list_scopes(e, e->pair->before, &seen);
    const Scopes new = list_scopes(e, e->pair->after, &seen);
    VEC_EACH (const MetaNode *, scope, &new) {
        const MetaNode *origin = NULL;
        for (uint32_t i = 0; i < old.len && (!origin || ptrmap_get(&taken, origin)); i++)
            if (node_member(old.items[i], 2, NODE_STRING) == node_member(*scope, 2, NODE_STRING))
                origin = old.items[i];
        e->work += old.len / 16;
        if (origin) {
            ptrmap_put(e->arena, &taken, origin, e);
            ptrmap_put(e->arena, &tags->origins, *scope, (void *)origin);
        }
    }
}

static Tags *with_scopes(Encoder *e)
{
    Tags *tags = &e->promises->tags;
    if (!tags->has_scopes) {
        tags->has_scopes = true;
        find_repeated(e, e->pair->before, &tags->of[SOURCE].repeated);
        find_repeated(e, e->pair->after, &tags->of[TARGET].repeated);
        if (!scopes_in_use(e->arena, e->pair->after, &tags->used) &&
            (tags->of[SOURCE].repeated.len || tags->of[TARGET].repeated.len))
            encoder_unsupported(e, "metadata: a malformed list of scopes");
        guess_origins(e, tags);
    }
    return tags;
}

static const MetaNode *origin_of(Encoder *e, const MetaNode *scope)
{
    const MetaNode *origin = ptrmap_get(&with_scopes(e)->origins, scope);
    return origin ? origin : scope;
}

void tags_declare(Encoder *e, const Value *declaration, Term when)
{
    if (!scope_declared(declaration))
        encoder_unsupported(e, "metadata: a declaration of other than one scope");
    VEC_PUSH(
        e->arena, &e->promises->tags.of[e->side->id].declarations,
        (ScopeDeclaration){scope_declared(declaration), term_and(e->ts, e->side->now.guard, when)});
}

unsigned tags_declared(const Encoder *e)
{
    return e->promises->tags.of[e->side->id].declarations.len;
}

static Term instance(Encoder *e, SideId side, const MetaNode *scope, unsigned declared)
{
    Term count = term_uint(e->ts, INSTANCE_BITS, 0);
    const ScopeDeclaration *all = e->promises->tags.of[side].declarations.items;
    for (unsigned i = 0; i < declared; i++)
        if (all[i].scope == scope)
            count = term_add(e->ts, count, term_zext(e->ts, all[i].guard, INSTANCE_BITS));
    return count;
}

/* Whether the target's scope is in the instance that the source's is, at these points. */
static Term is_in_step(Encoder *e, const MetaNode *scope, const unsigned declared[2])
{
    const Tags *tags = with_scopes(e);
    const MetaNode *origin = origin_of(e, scope);
    if (!ptrmap_get(&tags->used, scope) || !ptrmap_get(&tags->of[SOURCE].repeated, origin))
        return term_bool(e->ts, true);
    return term_eq(e->ts, instance(e, SOURCE, origin, declared[SOURCE]),
                   instance(e, TARGET, scope, declared[TARGET]));
}

static Term are_in_step(Encoder *e, Tag tag, const unsigned declared[2])
{
    const MetaNode *lists[] = {tag.scopes, tag.apart_from};
    Term all = term_bool(e->ts, true);
    for (unsigned k = 0; k < COUNT_OF(lists); k++)
        for (unsigned i = 0; lists[k] && i < lists[k]->count; i++)
            all = term_and(e->ts, all, is_in_step(e, lists[k]->members[i], declared));
    return all;
}

/* Whether some scope of the target's list, in that domain, stands for `origin`. */
static bool stands_for(Encoder *e, const MetaNode *list, const MetaNode *domain,
                       const MetaNode *origin)
{
    for (unsigned i = 0; i < list->count; i++)
        if (scope_domain(list->members[i]) == domain && origin_of(e, list->members[i]) == origin)
            return true;
    return false;
}

/* To be apart from more says more, and so does to be in fewer scopes of a domain, but not in none.
 * A domain in which the target has an unused scope tells it apart from nothing. */
static bool scopes_follow(Encoder *e, Tag old, Tag new)
{
    if (!scopes_are_plain(new.scopes) || !scopes_are_plain(new.apart_from))
        return old.scopes == new.scopes &&old.apart_from == new.apart_from;
    for (unsigned i = 0; new.apart_from &&i < new.apart_from->count; i++)
        if (ptrmap_get(&with_scopes(e)->used, new.apart_from->members[i]) &&
            !scopes_hold(old.apart_from, origin_of(e, new.apart_from->members[i])))
            return false;
    for (unsigned i = 0; new.scopes &&i < new.scopes->count; i++) {
        const MetaNode *domain = scope_domain(new.scopes->members[i]);
        const MetaNode *old_domain = scope_domain(origin_of(e, new.scopes->members[i]));
        bool is_idle = false, any = false, all = true;
        for (unsigned k = 0; k < new.scopes->count; k++)
            is_idle |= scope_domain(new.scopes->members[k]) == domain &&
                       !ptrmap_get(&with_scopes(e)->used, new.scopes->members[k]);
        for (unsigned k = 0; old.scopes && old_domain && k < old.scopes->count; k++)
            if (scope_domain(old.scopes->members[k]) == old_domain) {
                any = true;
                all &= stands_for(e, new.scopes, domain, old.scopes->members[k]);
            }
        if (!is_idle && !(any && all))
            return false;
    }
    return true;
}

/* ---- Tags */

static bool types_follow(Tag old, Tag new)
{
    return tbaa_implies(old.type, new.type) && (!new.fields || new.fields == old.fields) &&
           old.is_invariant >= new.is_invariant &&old.cannot_trap >= new.cannot_trap;
}

static bool has_repeated(Encoder *e, SideId side, const MetaNode *list)
{
    for (unsigned i = 0; i < list->count; i++)
        if (ptrmap_get(&with_scopes(e)->of[side].repeated, list->members[i]))
            return true;
    return false;
}

/* `in_one_instance` if no scope is declared between them. */
static bool are_apart(Encoder *e, Tag a, Tag b, bool in_one_instance)
{
    return tbaa_apart(a.type, b.type) ||
           (scopes_apart(a.scopes, b.apart_from) &&
            (in_one_instance || !has_repeated(e, SOURCE, a.scopes))) ||
           (scopes_apart(b.scopes, a.apart_from) &&
            (in_one_instance || !has_repeated(e, SOURCE, b.scopes)));
}

bool tags_of_call_follow(Encoder *e, const Call *before, const Call *after)
{
    const Tag old = tag_of(before->inst), new = tag_of(after->inst);
    const unsigned declared[] = {[SOURCE] = before->instance, [TARGET] = after->instance};
    if (!types_follow(old, new) || (!new.scopes && !new.apart_from))
        return types_follow(old, new);
    if (before->inst->block->function == after->inst->block->function)
        return old.scopes == new.scopes &&old.apart_from == new.apart_from &&
               before->instance == after->instance;
    return scopes_follow(e, old, new) && term_is_true(are_in_step(e, new, declared));
}

/* ---- The source's UB. Beyond a few pairs of accesses, it is left out. */

static Term covers(Encoder *e, const TaggedAccess *access, Term object, Term address)
{
    Terms *ts = e->ts;
    if (address->width != access->address->width)
        return term_bool(ts, false);
    return term_and(ts, term_eq(ts, access->object, object),
                    term_ult(ts, address_difference(ts, address, access->address), access->size));
}

static void forbid_clashes(Encoder *e, const TaggedAccess *own)
{
    Terms *ts = e->ts;
    Tags *tags = &e->promises->tags;
    if (own->tag.is_invariant || own->tag.cannot_trap || own->tag.fields ||
        !tbaa_is_plain(own->tag.type) || own->tag.scopes || tags->clashes >= MAX_CLASHES)
        approximate(e, SOURCE_LOSES, NULL, "metadata such as !tbaa");
    VEC_EACH (TaggedAccess, other, &tags->of[SOURCE].accesses) {
        if (tags->clashes >= MAX_CLASHES) {
            approximate(e, SOURCE_LOSES, NULL, "metadata such as !tbaa");
            return;
        }
        if (!(own->writes || other->writes) ||
            !are_apart(e, own->tag, other->tag, own->declared == other->declared))
            continue;
        const Term meet = term_or(ts, covers(e, own, other->object, other->address),
                                  covers(e, other, own->object, own->address));
        const Term empty = term_or(ts, term_is_zero(ts, own->size), term_is_zero(ts, other->size));
        const Term clash = term_and(ts, other->guard, term_and(ts, meet, term_not(ts, empty)));
        /* C and C++ may give memory a new type, and LLVM looks for a plain overlap first. */
        if (term_is_true(meet) && tbaa_apart(own->tag.type, other->tag.type)) {
            approximate(e, SOURCE_LOSES, term_and(ts, own->guard, clash), "metadata such as !tbaa");
            continue;
        }
        tags->clashes += !term_is_false(clash);
        encoder_ub(e, clash);
    }
}

/* !tbaa.struct lists an offset, a size and a tag for each field of a copy. */
static void add_fields(Encoder *e, TaggedAccess whole)
{
    const MetaNode *fields = whole.tag.fields;
    const unsigned width = whole.size->width;
    const uint64_t size = term_is_const(whole.size) ? wide_clamp(whole.size->value, UINT64_MAX) : 0;
    for (unsigned i = 0; fields && i + 2 < fields->count; i += 3) {
        const uint64_t start = node_value(fields->members[i], size);
        const uint64_t bytes = node_value(fields->members[i + 1], 0);
        TaggedAccess field = whole;
        field.tag.fields = NULL;
        field.tag.type = fields->members[i + 2];
        field.address = term_add(e->ts, whole.address, term_uint(e->ts, width, start));
        field.size = term_uint(e->ts, width, bytes);
        if (start < size && bytes <= size - start)
            VEC_PUSH(e->arena, &e->promises->tags.of[SOURCE].accesses, field);
    }
}

void tags_of_access(Encoder *e, const Value *inst, Place place, Term size, bool writes)
{
    const Tag tag = tag_of(inst);
    const TaggedAccess access = {tag,    e->side->now.guard, place.object, place.address, size,
                                 writes, tags_declared(e)};
    if (!tag.type && !tag.fields && !tag.scopes && !tag.apart_from && !tag.is_invariant &&
        !tag.cannot_trap)
        return;
    if (e->side->id == SOURCE) {
        forbid_clashes(e, &access);
        add_fields(e, access);
    }
    VEC_PUSH(e->arena, &e->promises->tags.of[e->side->id].accesses, access);
}

/* ---- The target's */

/* When an access of the source that has the byte vouches for it. */
static Term vouches(Encoder *e, const TaggedAccess *old, const TaggedAccess *new)
{
    const unsigned declared[] = {[SOURCE] = old->declared, [TARGET] = new->declared};
    if (old->writes < new->writes || !encoder_step(e) || !types_follow(old->tag, new->tag) ||
        !scopes_follow(e, old->tag, new->tag))
        return term_bool(e->ts, false);
    return term_and(e->ts, old->guard, are_in_step(e, new->tag, declared));
}

/* When it is made, and some byte of it is not vouched for. */
static Term is_unvouched(Encoder *e, const TaggedAccess *own)
{
    Terms *ts = e->ts;
    const SideTags *source = &e->promises->tags.of[SOURCE];
    const Tag none = {0};
    Term alone = own->guard;
    if (types_follow(none, own->tag) && scopes_follow(e, none, own->tag))
        return term_bool(ts, false);
    e->work += source->accesses.len / 16;
    VEC_EACH (TaggedAccess, other, &source->accesses) {
        if (other->object != own->object || other->address != own->address ||
            other->size != own->size)
            continue;
        const Term vouched = vouches(e, other, own);
        if (vouched == own->guard)
            return term_bool(ts, false);
        alone = term_and(ts, alone, term_not(ts, vouched));
    }
    Term offset = NULL;
    VEC_EACH (TaggedAccess, other, &source->accesses) {
        const Term vouched = term_is_false(alone) ? alone : vouches(e, other, own);
        if (term_is_false(vouched) || other->size->width != own->size->width)
            continue;
        Term there = term_and(ts, term_eq(ts, other->object, own->object),
                              term_eq(ts, other->address, own->address));
        if (other->size != own->size) {
            offset = offset ? offset : memory_any(e, own->size->width, "offset");
            there = covers(e, other, own->object, term_add(ts, own->address, offset));
        }
        /* Fields are told by their offsets. */
        if (other->size == own->size || !own->tag.fields)
            alone = term_and(ts, alone, term_not(ts, term_and(ts, vouched, there)));
    }
    return offset ? term_and(ts, alone, term_ult(ts, offset, own->size)) : alone;
}

Term tags_lack(Encoder *e, Term guard, Place place, Term size, bool writes)
{
    const TaggedAccess access = {{.type = place.type}, guard, place.object,
                                 place.address,        size,  .writes = writes};
    return is_unvouched(e, &access);
}

Term tags_are_in_step(Encoder *e, const unsigned declared[2])
{
    Term all = term_bool(e->ts, true);
    if ((declared[SOURCE] || declared[TARGET]) && with_scopes(e)->of[SOURCE].repeated.len)
        FOR_BLOCKS (block, e->pair->after)
            FOR_INSTS (inst, block)
                if (attrs_node(inst->attrs, ROW_SCOPES))
                    all = term_and(e->ts, all, are_in_step(e, tag_of(inst), declared));
    return all;
}

void tags_finish(Encoder *e)
{
    Terms *ts = e->ts;
    const SideTags *target = &e->promises->tags.of[TARGET];
    Term unvouched = term_bool(ts, false);
    VEC_EACH (TaggedAccess, own, &target->accesses)
        unvouched = term_or(ts, unvouched, is_unvouched(e, own));
    approximate(e, TARGET_LOSES, unvouched,
                "metadata such as !tbaa on an access that the source lacks");
}
