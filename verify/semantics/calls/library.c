#include "verify/semantics/calls/library.h"

#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/known.h"
#include "verify/semantics/census.h"

/* A type is a letter for the result, and then one for each parameter:
 *
 *   v  void      i  int     l  long     q  long long     z  size_t      ?  any type
 *   .  more arguments       f  double, or with a name that ends in f or l, float or long double
 *   p  a pointer            h  one that is not kept      n  a new object
 *   r  one that is only read, and not kept               w  only written     m  both
 *
 * A capital pointer may be kept in the result, and a result of = is the first argument. */
/* clang-format off */
static const Library table[] = {
    {"strlen ",   "zr",   LIBRARY_NOTHING, run_search, SCAN_TO_NUL},
    {"strnlen ",  "zrz",  LIBRARY_NOTHING, run_search, SCAN_TO_NUL | SCAN_LIMIT},
    {"strchr ",   "pRi",  LIBRARY_NOTHING, run_search, SCAN_TO_NUL | SCAN_KEY},
    {"strrchr ",  "pRi",  LIBRARY_NOTHING, run_search, SCAN_TO_NUL | SCAN_KEY | SCAN_LAST},
    {"memchr ",   "pRiz", LIBRARY_NOTHING, run_search, SCAN_KEY | SCAN_LIMIT},
    {"memrchr ",  "pRiz", LIBRARY_NOTHING, run_search, SCAN_KEY | SCAN_LIMIT | SCAN_LAST},
    {"strpbrk ",  "pRr",  LIBRARY_NOTHING, run_search, SCAN_TO_NUL | SCAN_SET},
    {"strcspn ",  "zrr",  LIBRARY_NOTHING, run_search, SCAN_TO_NUL | SCAN_SET},
    {"strspn ",   "zrr",  LIBRARY_NOTHING, run_search, SCAN_TO_NUL | SCAN_SET | SCAN_INVERTED},
    {"strstr ",   "pRr",  LIBRARY_NOTHING, run_search, SCAN_TO_NUL | SCAN_SET | SCAN_WORD},
    {"wcslen ",   "zr",   LIBRARY_NOTHING, NULL, 0},
    {"strcmp ",   "irr",  LIBRARY_NOTHING, run_compare, SCAN_TO_NUL},
    {"strncmp ",  "irrz", LIBRARY_NOTHING, run_compare, SCAN_TO_NUL | SCAN_LIMIT},
    {"memcmp ",   "irrz", LIBRARY_NOTHING, run_compare, SCAN_LIMIT},
    {"bcmp ",     "irrz", LIBRARY_NOTHING, run_compare, SCAN_LIMIT | SCAN_UNORDERED},
    {"strcpy ",   "=Wr",  LIBRARY_NOTHING, run_string_copy, 0},
    {"stpcpy ",   "pWr",  LIBRARY_NOTHING, run_string_copy, SCAN_GIVES_END},
    {"strncpy ",  "=Wrz", LIBRARY_NOTHING, run_string_copy, SCAN_LIMIT},
    {"stpncpy ",  "pWrz", LIBRARY_NOTHING, run_string_copy, SCAN_LIMIT | SCAN_GIVES_END},
    {"strcat ",   "=Mr",  LIBRARY_NOTHING, run_string_copy, SCAN_APPENDS},
    {"strncat ",  "=Mrz", LIBRARY_NOTHING, run_string_copy, SCAN_APPENDS | SCAN_LIMIT},
    {"memcpy ",   "=Wrz", LIBRARY_NOTHING, run_copy, 0},
    {"mempcpy ",  "pWrz", LIBRARY_NOTHING, run_copy, SCAN_GIVES_END},
    {"memmove ",  "=Wrz", LIBRARY_NOTHING, run_copy, SCAN_OVERLAPS},
    {"bcopy ",    "vrwz", LIBRARY_NOTHING, run_copy, SCAN_OVERLAPS | SCAN_SWAPPED},
    {"memset ",   "=Wiz", LIBRARY_NOTHING, run_fill, SCAN_KEY},
    {"bzero ",    "vwz",  LIBRARY_NOTHING, run_fill, 0},
    {"__memcpy_chk ",  "=Wrzz", LIBRARY_STREAMS, run_copy, SCAN_FORTIFIED},
    {"__mempcpy_chk ", "pWrzz", LIBRARY_STREAMS, run_copy, SCAN_FORTIFIED | SCAN_GIVES_END},
    {"__memmove_chk ", "=Wrzz", LIBRARY_STREAMS, run_copy, SCAN_FORTIFIED | SCAN_OVERLAPS},
    {"__memset_chk ",  "=Wizz", LIBRARY_STREAMS, run_fill, SCAN_FORTIFIED | SCAN_KEY},
    {"__strcpy_chk ",  "=Wrz",  LIBRARY_STREAMS, run_string_copy, SCAN_FORTIFIED},
    {"__stpcpy_chk ",  "pWrz",  LIBRARY_STREAMS, run_string_copy, SCAN_FORTIFIED | SCAN_GIVES_END},
    {"__strncpy_chk ", "=Wrzz", LIBRARY_STREAMS, run_string_copy, SCAN_FORTIFIED | SCAN_LIMIT},
    {"memccpy ",  "pWriz", LIBRARY_NOTHING, NULL, 0},
    {"strcasecmp strcoll ", "irr", LIBRARY_READS, NULL, 0},
    {"strncasecmp ", "irrz", LIBRARY_READS, NULL, 0},
    {"atoi ",     "ir",   LIBRARY_READS, NULL, 0},
    {"atol ",     "lr",   LIBRARY_READS, NULL, 0},
    {"atoll ",    "qr",   LIBRARY_READS, NULL, 0},
    {"strtol strtoul ",   "lphi", LIBRARY_STREAMS, NULL, 0},
    {"strtoll strtoull ", "qphi", LIBRARY_STREAMS, NULL, 0},

    /* The variant of an allocator is 1 + the operand that has its size, or 3 for their product. */
    {"malloc valloc ",  "nz",  LIBRARY_ALLOCATES, NULL, 1},
    {"aligned_alloc memalign ", "nzz", LIBRARY_ALLOCATES, NULL, 2},
    {"calloc ",   "nzz",  LIBRARY_ALLOCATES, NULL, 3},
    {"_Znwm _Znam _Znwj _Znaj ", "nz", LIBRARY_NEW, NULL, 1},
    {"_ZnwmSt11align_val_t _ZnamSt11align_val_t ", "nzz", LIBRARY_NEW, NULL, 1},
    {"_ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t ", "nzp", LIBRARY_NEW, NULL, 1},
    {"free ",     "vh",   LIBRARY_FREES, NULL, 0},
    {"_ZdlPv _ZdaPv ", "vh", LIBRARY_DELETE, NULL, 0},
    {"_ZdlPvm _ZdaPvm _ZdlPvj _ZdaPvj _ZdlPvSt11align_val_t _ZdaPvSt11align_val_t ", "vhz", LIBRARY_DELETE, NULL, 0},
    {"_ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t ", "vhzz", LIBRARY_DELETE, NULL, 0},

    {"printf ",   "ir.",   LIBRARY_STREAMS, run_print, PRINT_FORMAT},
    {"fprintf ",  "ihr.",  LIBRARY_STREAMS, run_print, PRINT_FORMAT | PRINT_TO_FILE},
    {"puts ",     "ir",    LIBRARY_STREAMS, run_print, PRINT_LINE},
    {"fputs ",    "irh",   LIBRARY_STREAMS, run_print, PRINT_STRING | PRINT_TO_FILE},
    {"putchar ",  "ii",    LIBRARY_STREAMS, run_print, PRINT_CHARACTER},
    {"fputc putc ", "iih", LIBRARY_STREAMS, run_print, PRINT_CHARACTER | PRINT_TO_FILE},
    {"fwrite ",   "zrzzh", LIBRARY_STREAMS, run_print, PRINT_BLOCK | PRINT_TO_FILE},
    {"sprintf ",  "iwr.",  LIBRARY_STREAMS, run_format, 0},
    {"snprintf ", "iwzr.", LIBRARY_STREAMS, run_format, SCAN_LIMIT},
    {"access ",   "iri",   LIBRARY_STREAMS, NULL, 0},
    {"remove unlink ", "ir", LIBRARY_STREAMS, NULL, 0},
    {"rename ",   "irr",   LIBRARY_STREAMS, NULL, 0},
    {"perror ",   "vr",    LIBRARY_STREAMS, NULL, 0},
    {"fread ",    "zhzzh", LIBRARY_STREAMS, NULL, 0},
    {"feof fflush fgetc getc ", "ih", LIBRARY_STREAMS, NULL, 0},

    {"abs ",      "ii",   LIBRARY_NOTHING, run_number, NUMBER_ABS},
    {"labs ",     "ll",   LIBRARY_NOTHING, run_number, NUMBER_ABS},
    {"llabs ",    "qq",   LIBRARY_NOTHING, run_number, NUMBER_ABS},
    {"ffs ",      "ii",   LIBRARY_NOTHING, run_number, NUMBER_FFS},
    {"ffsl ",     "il",   LIBRARY_NOTHING, run_number, NUMBER_FFS},
    {"ffsll ",    "iq",   LIBRARY_NOTHING, run_number, NUMBER_FFS},
    {"isdigit ",  "ii",   LIBRARY_NOTHING, run_number, NUMBER_ISDIGIT},
    {"isascii ",  "ii",   LIBRARY_NOTHING, run_number, NUMBER_ISASCII},
    {"toascii ",  "ii",   LIBRARY_NOTHING, run_number, NUMBER_TOASCII},

    {"fabs ",      "ff",  LIBRARY_NOTHING, run_float, OP_FABS},
    {"floor ",     "ff",  LIBRARY_NOTHING, run_float, OP_FLOOR},
    {"ceil ",      "ff",  LIBRARY_NOTHING, run_float, OP_CEIL},
    {"trunc ",     "ff",  LIBRARY_NOTHING, run_float, OP_FTRUNC},
    {"round ",     "ff",  LIBRARY_NOTHING, run_float, OP_ROUND},
    {"roundeven ", "ff",  LIBRARY_NOTHING, run_float, OP_ROUNDEVEN},
    {"rint ",      "ff",  LIBRARY_NOTHING, run_float, OP_RINT},
    {"nearbyint ", "ff",  LIBRARY_NOTHING, run_float, OP_NEARBYINT},
    {"copysign ",  "fff", LIBRARY_NOTHING, run_float, OP_COPYSIGN},
    {"fmin ",      "fff", LIBRARY_NOTHING, run_float, OP_MINNUM},
    {"fmax ",      "fff", LIBRARY_NOTHING, run_float, OP_MAXNUM},
    {"sqrt ",      "ff",  LIBRARY_ERRNO, run_float, OP_SQRT},
    {"sin ",       "ff",  LIBRARY_ERRNO, run_float, OP_SIN},
    {"cos ",       "ff",  LIBRARY_ERRNO, run_float, OP_COS},
    {"exp ",       "ff",  LIBRARY_ERRNO, run_float, OP_EXP},
    {"exp2 ",      "ff",  LIBRARY_ERRNO, run_float, OP_EXP2},
    {"exp10 ",     "ff",  LIBRARY_ERRNO, run_float, OP_EXP10},
    {"log ",       "ff",  LIBRARY_ERRNO, run_float, OP_LOG},
    {"log2 ",      "ff",  LIBRARY_ERRNO, run_float, OP_LOG2},
    {"log10 ",     "ff",  LIBRARY_ERRNO, run_float, OP_LOG10},
    {"pow ",       "fff", LIBRARY_ERRNO, run_float, OP_POW},
    {"fmod ",      "fff", LIBRARY_ERRNO, run_float, OP_FREM},
    {"ldexp ",     "ffi", LIBRARY_ERRNO, run_float, OP_LDEXP},
    {"acos acosh asin asinh atan atanh cbrt cosh erf expm1 log1p logb sinh tan tanh ", "ff", LIBRARY_ERRNO, NULL, 0},
    {"atan2 fdim hypot remainder ", "fff", LIBRARY_ERRNO, NULL, 0},

    /* Up to LLVM 21 the alignment of a masked access is an operand. */
    {"llvm.assume llvm.assert ",   "v?",    LIBRARY_HIDDEN,  run_assume, 0},
    {"llvm.masked.load. ",         "?r??",  LIBRARY_NOTHING, run_masked, 0},
    {"llvm.masked.load. ",         "?r???", LIBRARY_NOTHING, run_masked, 0},
    {"llvm.masked.store. ",        "v?w?",  LIBRARY_NOTHING, run_masked, MASKED_STORES},
    {"llvm.masked.store. ",        "v?w??", LIBRARY_NOTHING, run_masked, MASKED_STORES},
    {"llvm.masked.gather. ",       "?r??",  LIBRARY_NOTHING, run_masked, MASKED_APART},
    {"llvm.masked.gather. ",       "?r???", LIBRARY_NOTHING, run_masked, MASKED_APART},
    {"llvm.masked.scatter. ",      "v?w?",  LIBRARY_NOTHING, run_masked, MASKED_APART | MASKED_STORES},
    {"llvm.masked.scatter. ",      "v?w??", LIBRARY_NOTHING, run_masked, MASKED_APART | MASKED_STORES},
    {"llvm.masked.expandload. ",   "?r??",  LIBRARY_NOTHING, run_masked, MASKED_PACKED},
    {"llvm.masked.compressstore. ", "v?w?", LIBRARY_NOTHING, run_masked, MASKED_PACKED | MASKED_STORES},
    {"llvm.load.relative. ",       "pR?",   LIBRARY_NOTHING, run_load_relative, 0},
    {"llvm.stacksave. ",           "p",     LIBRARY_HIDDEN, run_stack_save, 0},
    {"llvm.stackrestore. ",        "vh",    LIBRARY_HIDDEN, run_stack_restore, 0},
    {"llvm.experimental.constrained. ", "???",    LIBRARY_HIDDEN, run_constrained, 0},
    {"llvm.experimental.constrained. ", "????",   LIBRARY_HIDDEN, run_constrained, 0},
    {"llvm.experimental.constrained. ", "?????",  LIBRARY_HIDDEN, run_constrained, 0},
    {"llvm.experimental.constrained. ", "??????", LIBRARY_HIDDEN, run_constrained, 0},
};

/* Optimizers know something of these too, which is not modelled. */
static const char others[] =
    "atof cabs chmod exit fclose ferror fgets fls fma fopen frexp fscanf fseek fstat ftell getchar "
    "getenv htonl htons lstat memset_pattern16 mkdir modf nan ntohl ntohs open posix_memalign "
    "qsort read realloc remquo scanf sincos sscanf stat strdup strlcat strlcpy strndup strtod "
    "strtok vfprintf vprintf vsnprintf vsprintf write ";

/* The C libraries of Windows lack these. */
static const char only_posix[] =
    "access bcmp bcopy bzero exp10 ffs ffsl ffsll memalign memccpy mempcpy memrchr stpcpy stpncpy "
    "strcasecmp strncasecmp unlink valloc ";
/* clang-format on */

static bool is_listed(const char *list, Str name)
{
    for (; *list; list = strchr(list, ' ') + 1) {
        size_t same = 0;
        while (same < name.len && list[same] != ' ' && list[same] == name.ptr[same])
            same++;
        if (same == name.len ? list[same] == ' ' || (list[same] == '.' && list[same + 1] == ' ')
                             : list[same] == ' ' && list[same - 1] == '.')
            return true;
    }
    return false;
}

static bool has_part(const Module *module, const char *part)
{
    return module->triple.len && memmem(module->triple.ptr, module->triple.len, part, strlen(part));
}

static bool is_intrinsic(const Library *row)
{
    return row->names[0] == 'l' && str_starts(str_of(row->names), STR("llvm."));
}

static unsigned integer_width(const Module *module, char letter)
{
    const unsigned pointer = module->layout.usual_pointer->index_bits;
    if (letter == 'i')
        return has_part(module, "avr") || has_part(module, "msp430") ? 16 : 32;
    if (letter == 'l')
        return pointer == 64 && !has_part(module, "windows") ? 64 : 32;
    return letter == 'q' ? 64 : pointer;
}

/* Where it is no wider than a double, its functions are not known. */
static bool is_long_double(const Module *module, const Type *type)
{
    if (!module->triple.len)
        return type->width > 64;
    if (has_part(module, "x86_64") || has_part(module, "86-"))
        return type->width == 80 && !has_part(module, "msvc") && !has_part(module, "android");
    return type->width == 128 && integer_width(module, 'l') == 64 && !has_part(module, "apple") &&
           !has_part(module, "powerpc");
}

/* `suffix` is what the name has after that of the row. */
static bool fits(const Module *module, const Library *row, const Type *type, char letter,
                 char suffix)
{
    if (letter == 'v' || letter == '?')
        return (type->kind == TYPE_VOID) == (letter == 'v');
    if (letter == 'f')
        return type->kind == TYPE_FLOAT &&
               (suffix == 'l' ? is_long_double(module, type) : type->width == (suffix ? 32 : 64));
    if (strchr("ilqz", letter))
        return type->kind == TYPE_INT && type->width == integer_width(module, letter);
    if (is_intrinsic(row))
        return type_is_ptr(type);
    return type->kind == TYPE_PTR && !type->address_space &&
           layout_pointer_bits(&module->layout, type) == integer_width(module, 'z');
}

static bool has_type(const Function *callee, const Library *row, char suffix)
{
    const size_t count = strcspn(row->type, ".") - 1;
    bool has = callee->args.len == count && callee->variadic == (row->type[count + 1] == '.') &&
               fits(callee->module, row, callee->result, row->type[0], suffix);
    for (unsigned i = 0; has && i < count; i++)
        has = fits(callee->module, row, callee->args.items[i]->type, row->type[i + 1], suffix);
    return has;
}

/* `callee` is NULL if any type will do. */
static const Library *row_named(Str name, const Function *callee)
{
    const char last = name.len ? name.ptr[name.len - 1] : '\0';
    for (const Library *row = table; name.len && row < table + COUNT_OF(table); row++) {
        if (is_listed(row->names, name) && (!callee || has_type(callee, row, '\0')))
            return row;
        if (row->type[0] == 'f' && (last == 'f' || last == 'l') &&
            is_listed(row->names, (Str){name.ptr, name.len - 1}) &&
            (!callee || has_type(callee, row, last)))
            return row;
    }
    return NULL;
}

static bool is_bare(const Module *module)
{
    return has_part(module, "amdgcn") || has_part(module, "nvptx") || has_part(module, "spir") ||
           has_part(module, "dxil");
}

bool library_may_have(const Function *callee, const char *type)
{
    const char suffix = callee->name.ptr[callee->name.len - 1] == 'f' ? 'f' : '\0';
    return !is_bare(callee->module) && has_type(callee, &(Library){"", .type = type}, suffix);
}

static const Library *row_of(const Function *callee)
{
    const Module *module = callee->module;
    const Library *row = row_named(callee->name, callee);
    if (!row || is_intrinsic(row))
        return row;
    return is_bare(module) || (has_part(module, "windows") && is_listed(only_posix, callee->name))
               ? NULL
               : row;
}

const Library *library_row(unsigned number)
{
    return &table[number % COUNT_OF(table)];
}

/* The table is searched once for each declaration. */
static const Library *noted_row(Function *callee)
{
    enum { NONE = COUNT_OF(table) + 1 };
    if (!callee->library_note) {
        const Library *row = row_of(callee);
        callee->library_note = row ? (unsigned)(row - table) + 1 : NONE;
    }
    return callee->library_note == NONE ? NULL : &table[callee->library_note - 1];
}

const Library *library_find(const Value *inst)
{
    const Function *callee = call_callee(inst);
    const Library *row = callee && !callee->blocks.len ? noted_row(inst_callee(inst)) : NULL;
    if (!row || is_intrinsic(row))
        return row;
    /* Under strictfp, mathematics reads and writes the floating-point environment. */
    const bool is_strict = row->type[0] == 'f' && inst->block->function->attrs.set & ATTR_STRICTFP;
    const bool may_be_absent = value_arg(inst, inst->arg_count - 1)->global->may_be_null;
    return call_is_builtin(inst) && !is_strict && !may_be_absent ? row : NULL;
}

/* ---- Promises */

static Attrs promises_of_call(const Library *row)
{
    static const MetaNode but_errno = {
        NODE_NUMBER,
        .number = {.width = 64,
                   .word = ~(DENY_ARG_WRITE << 2 * PLACE_ERRNO) & ((1 << 2 * PLACE_COUNT) - 1)}};
    static const Attr record = {ROW_MEMORY, .node = &but_errno};
    enum {
        RETURNS = ATTR_WILLRETURN | ATTR_MUSTPROGRESS | ATTR_NOUNWIND | ATTR_NOCALLBACK,
        QUIET = RETURNS | ATTR_NOFREE | ATTR_NOSYNC,
        NO_OTHER = DENY_OTHER_READ | DENY_OTHER_WRITE,
        NO_HIDDEN = DENY_INACCESSIBLE_READ | DENY_INACCESSIBLE_WRITE,
    };
    const char *parameters = row->type + 1;
    const uint8_t of_args = (strpbrk(parameters, "phrRmM") ? 0 : DENY_ARG_READ) |
                            (strpbrk(parameters, "phwWmM") ? 0 : DENY_ARG_WRITE);
    switch (row->kind) {
    case LIBRARY_NEW: break;
    case LIBRARY_DELETE: return (Attrs){.set = ATTR_NOUNWIND};
    case LIBRARY_STREAMS: return (Attrs){.set = ATTR_NOUNWIND | ATTR_NOFREE};
    case LIBRARY_READS: return (Attrs){QUIET, .denied = DENY_WRITES};
    case LIBRARY_NOTHING:
        return (Attrs){
            QUIET |
                (of_args == (DENY_ARG_READ | DENY_ARG_WRITE) && row->run ? ATTR_SPECULATABLE : 0),
            .denied = NO_OTHER | NO_HIDDEN | of_args};
    case LIBRARY_ERRNO:
        return (Attrs){QUIET, .denied = DENY_READS | DENY_ARG_WRITE | DENY_INACCESSIBLE_WRITE,
                       .unmodelled = {&record, 1}};
    case LIBRARY_HIDDEN:
    case LIBRARY_ALLOCATES:
        return (Attrs){QUIET, .denied = NO_OTHER | DENY_ARG_READ | DENY_ARG_WRITE};
    case LIBRARY_FREES: return (Attrs){RETURNS, .denied = NO_OTHER};
    }
    return (Attrs){0};
}

Attrs library_promises(const Value *inst, unsigned place)
{
    static const MetaNode only_result = {
        NODE_NUMBER, .number = {.width = 64, .word = CAPTURES_POINTER << CAPTURES_IN_RESULT}};
    static const Attr record = {ROW_CAPTURES, .node = &only_result};
    const Library *row = library_find(inst);
    if (!row || place > inst->arg_count)
        return row ? promises_of_call(row) : (Attrs){0};
    if (place == inst->arg_count)
        return (Attrs){.set = row->kind == LIBRARY_ALLOCATES ? ATTR_NOALIAS : 0};
    const char letter = place + 1 < strlen(row->type) ? row->type[place + 1] : '.';
    const bool may_overlap =
        row->kind != LIBRARY_STREAMS && (!strpbrk(row->type, "WM") || row->variant & SCAN_OVERLAPS);
    Attrs attrs = {.set = (strchr("rR", letter) ? ATTR_READONLY : 0) |
                          (strchr("wW", letter) ? ATTR_WRITEONLY : 0) |
                          (strchr("hrwm", letter) ? ATTR_NOCAPTURE : 0) |
                          (!place && row->type[0] == '=' ? ATTR_RETURNED : 0) |
                          (strchr("rwWM", letter) && !may_overlap &&
                                   (row->kind != LIBRARY_STREAMS || letter == 'w')
                               ? ATTR_NOALIAS
                               : 0)};
    if (strchr("RWM", letter))
        attrs.unmodelled = (AttrList){&record, 1};
    return attrs;
}

/* ---- Running */

static bool calls_row(const Value *inst, const void *row)
{
    return library_find(inst) == row;
}

static bool is_rewritten(Encoder *e, const Library *row)
{
    if (row->run != run_print)
        return census_differs(e, calls_row, row);
    bool differs = false;
    for (const Library *other = table; other < table + COUNT_OF(table); other++)
        differs |= other->run == run_print && census_differs(e, calls_row, other);
    return differs;
}

static bool may_be_long(const Value *inst, const void *row)
{
    return library_find(inst) == row && (!(((const Library *)row)->variant & SCAN_LIMIT) ||
                                         value_arg(inst, inst->arg_count - 2)->op != OP_CONST);
}

/* Where both sides have as many calls of a function, they are easier to match as they stand. */
static bool is_worth_running(Encoder *e, const Value *inst, const Library *row)
{
    if (is_intrinsic(row) || row->run == run_copy || row->run == run_fill ||
        row->run == run_number || is_rewritten(e, row))
        return true;
    if (row->run == run_float)
        return row->kind == LIBRARY_NOTHING ||
               (callee_promises(inst).denied & DENY_WRITES) == DENY_WRITES;
    return row->kind == LIBRARY_NOTHING && !e->names && !census_finds(e, may_be_long, row);
}

static void require_bytes(const Known *k, unsigned index, Term count)
{
    const Through through = known_pointer(k, index);
    access_check(k->e, (Through){NULL, through.type, through.pointer, 0, 1},
                 access_size(k->e, through.type, count), false);
}

/* A printer reads its format or its string, and writes to its buffer unless that has no room. */
static void require_texts(const Known *k)
{
    Terms *ts = k->e->ts;
    const char *type = k->row->type;
    for (unsigned i = 0; type[i + 1]; i++) {
        const bool is_sized = type[i + 2] == 'z';
        if (type[i + 1] == 'w' || (type[i + 1] == 'r' && !is_sized))
            require_bytes(k, i,
                          is_sized ? term_not(ts, term_is_zero(ts, known_value(k, i + 1)))
                                   : term_bool(ts, true));
    }
}

/* A call that is not run exactly is known to read the start of its strings. */
static void require_start(const Known *k)
{
    const Library *row = k->row;
    const bool is_limited = row->variant & SCAN_LIMIT;
    if (row->run == run_print || row->run == run_format)
        require_texts(k);
    if (row->kind != LIBRARY_NOTHING ||
        (row->run != run_search && row->run != run_compare && row->run != run_string_copy))
        return;
    Terms *ts = k->e->ts;
    const Term limit = is_limited ? known_value(k, k->inst->arg_count - 2) : NULL;
    const bool takes_all = row->run == run_compare && !(row->variant & SCAN_TO_NUL);
    const Term count = takes_all ? limit
                       : limit   ? term_not(ts, term_is_zero(ts, limit))
                                 : term_bool(ts, true);
    for (unsigned i = 0;
         i < 2 && type_is_ptr(value_arg(k->inst, i)->type) && i + 1 < k->inst->arg_count; i++)
        require_bytes(k, i, count);
}

bool library_run(Encoder *e, const Value *inst, const Cells *operands, Cells *result)
{
    const Library *row = library_find(inst);
    if (!row || !row->run)
        return false;
    Known known = {e, inst, row, operands, cells_new(e, type_scalar_count(e, inst->type))};
    /* memory(none) is how a front end says that errno  does not matter. */
    const unsigned excused = row->kind == LIBRARY_ERRNO || row->run == run_assume ? ~0U : 0;
    if (!encoder_failed(e) && inst->op == OP_CALL && is_worth_running(e, inst, row) &&
        call_is_plain(inst, excused) && row->run(&known)) {
        *result = known.result;
        return true;
    }
    if (!encoder_failed(e))
        require_start(&known);
    return false;
}

static bool calls_name(const Value *inst, const void *callee)
{
    const Function *own = inst_is_call(inst) ? inst_callee(inst) : NULL;
    return own && str_equal(own->name, ((const Function *)callee)->name);
}

bool library_may_compute(Op op)
{
    for (const Library *row = table; row < table + COUNT_OF(table); row++)
        if (row->kind == LIBRARY_ERRNO && row->run && row->variant == op)
            return true;
    return false;
}

bool name_has_meaning(Str name)
{
    return row_named(name, NULL) || str_starts(name, STR("__")) || is_listed(others, name);
}

void library_check(Encoder *e, const Value *inst)
{
    const Function *callee = inst_callee(inst);
    const Str name = callee->name;
    const Library *row = row_named(name, NULL);
    const bool computes =
        row ? row->kind >= LIBRARY_READS && row->kind <= LIBRARY_ERRNO : is_listed(others, name);
    if (name_has_meaning(name) && (computes || (row && row->run && row->run != run_print) ||
                                   (row && row->run == run_print && is_rewritten(e, row)) ||
                                   census_differs(e, calls_name, callee)))
        encoder_approximate(e, "what @%.*s does", STR_ARG(name));
}

Through known_pointer(const Known *k, unsigned index)
{
    return (Through){k->inst, value_arg(k->inst, index)->type, k->args[index].items[0], 0, 1};
}

Term known_value(const Known *k, unsigned index)
{
    return cell_require(k->e, k->args[index].items[0]).bits;
}

bool known_gives(Known *k, Cell *result)
{
    if (k->result.len)
        k->result.items[0] = result;
    return true;
}

bool known_gives_number(Known *k, Term result)
{
    return known_gives(k, cell_of_term(k->e, term_zext(k->e->ts, result, k->inst->type->width)));
}

static Scalar evaluate_byte(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)recipe, (void)count;
    return (Scalar){term_zext(e->ts, args[0].bits, 8), args[0].poison, NULL};
}

Cell *known_byte(const Known *k, Cell *integer)
{
    return cell_make(k->e, (Recipe){.evaluate = evaluate_byte}, &integer, 1);
}
