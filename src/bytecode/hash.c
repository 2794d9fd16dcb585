#include "bytecode/hash.h"

enum {
    // Below this depth objects count by address. That bounds the recursion here and in
    // R_compute_identical(), which does not check the stack.
    MAX_HASH_DEPTH = 200,
    // Longer numeric vectors are left to identical(); they may be lazy, as 1:1e9 is.
    MAX_HASHED_NUMBERS = 1 << 20
};

typedef struct {
    Map *memo;
    Arena *arena;
    int depth;
} Hasher;

typedef struct {
    Hasher *hasher;
    SEXP owner;
    uint64_t sum;
} AttributeSum;

static uint64_t hash_value(Hasher *hasher, SEXP value);
static uint64_t hash_contents(Hasher *hasher, SEXP value, int type);

// identical() compares row names written out, and ignores the source of a closure.
static SEXP add_attribute(SEXP tag, SEXP value, void *data) {
    AttributeSum *state = data;
    if (tag == R_RowNamesSymbol && TYPEOF(value) == INTSXP) {
        SEXP rows = PROTECT(Rf_getAttrib(state->owner, tag));
        state->sum += hash_contents(state->hasher, rows, INTSXP);
        UNPROTECT(1);
    } else if (TYPEOF(state->owner) != CLOSXP || tag != Rf_install("srcref")) {
        state->sum += hash_mix((uintptr_t)tag, hash_value(state->hasher, value));
    }
    return NULL;
}

static uint64_t hash_contents(Hasher *hasher, SEXP value, int type) {
    uint64_t hash = (uint64_t)type;
    switch (type) {
    case LGLSXP:
    case INTSXP:
    case REALSXP:
    case CPLXSXP:
    case RAWSXP:
    case STRSXP: {
        const R_xlen_t length = XLENGTH(value);
        if (length <= MAX_HASHED_NUMBERS || type == STRSXP)
            for (R_xlen_t i = 0; i < length; i++)
                hash = hash_mix(hash, element_bits(value, type, i));
        return hash_mix(hash, (uint64_t)length);
    }
    case VECSXP:
    case EXPRSXP:
        for (R_xlen_t i = 0, length = XLENGTH(value); i < length; i++)
            hash = hash_mix(hash, hash_value(hasher, VECTOR_ELT(value, i)));
        return hash;
    case LANGSXP:
    case LISTSXP:
        for (SEXP cell = value; cell != R_NilValue; cell = CDR(cell)) {
            hash = hash_mix(hash, (uintptr_t)TAG(cell));
            hash = hash_mix(hash, hash_value(hasher, CAR(cell)));
        }
        return hash;
    case CLOSXP: {
        SEXP body = R_ClosureExpr(value); // its attributes are source references
        hash = hash_mix(hash, (uintptr_t)R_ClosureEnv(value));
        hash = hash_mix(hash, hash_value(hasher, R_ClosureFormals(value)));
        arena_descend(hasher->arena);
        return hash_mix(hash, hash_contents(hasher, body, TYPEOF(body)));
    }
    case BCODESXP:
        return hash_mix(hash, hash_value(hasher, R_BytecodeExpr(value)));
    case SYMSXP:
    case WEAKREFSXP:
    case BUILTINSXP:
    case SPECIALSXP:
        return hash_mix(hash, (uintptr_t)value);
    case EXTPTRSXP:
        return hash_mix(hash, (uintptr_t)R_ExternalPtrAddr(value));
    default:
        return hash;
    }
}

static uint64_t hash_afresh(Hasher *hasher, SEXP value, int type) {
    arena_descend(hasher->arena);
    hasher->depth++;
    AttributeSum attributes = {hasher, value, 0};
    R_mapAttrib(value, add_attribute, &attributes);
    const uint64_t hash = hash_mix(hash_contents(hasher, value, type), attributes.sum);
    hasher->depth--;
    return hash;
}

static uint64_t hash_value(Hasher *hasher, SEXP value) {
    const int type = TYPEOF(value);
    if (type == ENVSXP || type == SYMSXP || hasher->depth > MAX_HASH_DEPTH)
        return hash_mix(0, (uintptr_t)value);
    if (is_short_vector(value))
        return hash_afresh(hasher, value, type);

    uint64_t *hash = *map_slot(hasher->memo, hasher->arena, value);
    if (!hash) {
        hash = ARENA_NEW(hasher->arena, uint64_t, 1);
        *hash = hash_afresh(hasher, value, type);
        *map_slot(hasher->memo, hasher->arena, value) = hash;
    }
    return *hash;
}

uint64_t hash_object(Map *memo, Arena *arena, SEXP value) {
    Hasher hasher = {memo, arena, 0};
    return hash_value(&hasher, value);
}
