#include "analysis/names.h"

#include "rt/map.h"
#include <string.h>

#define OP_NONE 0

static const struct {
    const char *text;
    Facts facts;
} listed[NAME_COUNT] = {
#define NAME(id, text, handler, op, traits)                                              \
    [NAME_##id] = {text, {NAME_##id, HANDLER_##handler, OP_##op, traits}},
#include "analysis/names.def"
#undef NAME
};

// R has about 210 primitives. Symbols are never collected, so their addresses last.
enum {
    TABLE_SIZE = 2048
};

static MapEntry entries[TABLE_SIZE];
static const Map table = {entries, TABLE_SIZE, 0};
static Facts facts[TABLE_SIZE];
static SEXP listed_symbols[NAME_COUNT];

Symbols symbols;

static Facts *facts_entry(SEXP symbol) {
    MapEntry *entry = map_probe(&table, symbol);
    entry->key = symbol;
    return &facts[entry - entries];
}

// Primitives are bound from the start, so base's lazy-load promises can stay unforced.
static void add_primitives(void) {
    SEXP names = PROTECT(R_lsInternal3(R_BaseEnv, TRUE, FALSE));
    for (R_xlen_t i = 0; i < XLENGTH(names); i++) {
        SEXP symbol = Rf_installChar(STRING_ELT(names, i));
        SEXP value = binding_peek(R_BaseEnv, symbol);
        if (!Rf_isPrimitive(value) || symbol == R_LastvalueSymbol)
            continue;
        Facts *known = facts_entry(symbol);
        if (known->id == NAME_OTHER || known->handler == HANDLER_PRIMITIVE)
            known->handler =
                TYPEOF(value) == BUILTINSXP ? HANDLER_BUILTIN : HANDLER_SPECIAL;
    }
    UNPROTECT(1);
}

void names_init(void) {
    memset(entries, 0, sizeof entries);
    memset(facts, 0, sizeof facts);
    for (int id = NAME_OTHER + 1; id < NAME_COUNT; id++) {
        listed_symbols[id] = Rf_install(listed[id].text);
        *facts_entry(listed_symbols[id]) = listed[id].facts;
    }
    add_primitives();
    for (int i = 0; i < MATH1_COUNT; i++) {
        Facts *known = facts_entry(Rf_install(math1_names[i]));
        known->handler = HANDLER_MATH1;
        known->op = (uint8_t)i;
    }
    symbols = (Symbols){.tmp = Rf_install("*tmp*"),
                        .vtmp = Rf_install("*vtmp*"),
                        .value = Rf_install("value"),
                        .srcref = Rf_install("srcref"),
                        .top_level_option = Rf_install("topLevelEnvironment")};
}

Facts name_facts(SEXP symbol) {
    return facts[map_probe(&table, symbol) - entries];
}

SEXP name_symbol(NameId id) {
    return listed_symbols[id];
}
