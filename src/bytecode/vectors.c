#include "bytecode/vectors.h"

#include "rt/map.h"
#include "rt/vm.h"
#include <string.h>

// Most units are tiny promises, and those of one shape differ only in their pools. So
// recent short vectors are kept for sharing, which does not show in serialize().
enum {
    MAX_SHARED_LENGTH = 32,
    SHARED_PER_KIND = 1024
};

typedef struct {
    SEXP vector;
    const int *data;
    int length;
} Shared;

const char *const vector_classes[VECTOR_KINDS] = {NULL, "expressionsIndex",
                                                  "srcrefsIndex"};

static Shared shared[VECTOR_KINDS * SHARED_PER_KIND];
static SEXP shared_roots;
static SEXP templates; // objects with the attributes of each kind

void vectors_init(void) {
    memset(shared, 0, sizeof shared);
    shared_roots = vm_permanent_list(VECTOR_KINDS * SHARED_PER_KIND);
    templates = vm_permanent_list(VECTOR_KINDS);
    for (int kind = VECTOR_EXPRESSIONS; kind < VECTOR_KINDS; kind++) {
        SEXP template = SET_VECTOR_ELT(templates, kind, Rf_allocVector(INTSXP, 0));
        Rf_setAttrib(template, R_ClassSymbol, PROTECT(Rf_mkString(vector_classes[kind])));
        UNPROTECT(1);
    }
}

static SEXP vector_new(const CodeWord *words, int count, VectorKind kind) {
    SEXP vector = Rf_allocVector(INTSXP, count);
    int *data = INTEGER(vector);
    for (int i = 0; i < count; i++)
        data[i] = words[i].in[kind];
    if (kind != VECTOR_CODE) {
        SHALLOW_DUPLICATE_ATTRIB(PROTECT(vector), VECTOR_ELT(templates, kind));
        UNPROTECT(1);
    }
    return vector;
}

static bool shared_matches(const Shared *entry, const CodeWord *words, int count,
                           VectorKind kind) {
    if (entry->length != count)
        return false;
    int difference = 0;
    for (int i = 0; i < count; i++)
        difference |= entry->data[i] ^ words[i].in[kind];
    return difference == 0;
}

SEXP vector_of_column(const CodeWord *words, int count, VectorKind kind) {
    if (count > MAX_SHARED_LENGTH)
        return vector_new(words, count, kind);
    uint64_t hash = 0;
    for (int i = 0; i < count; i++)
        hash = 33 * hash + (uint32_t)words[i].in[kind];
    const int at = (int)kind * SHARED_PER_KIND + (int)(hash_mix(0, hash) % SHARED_PER_KIND);
    if (!shared_matches(&shared[at], words, count, kind)) {
        SEXP vector = SET_VECTOR_ELT(shared_roots, at, vector_new(words, count, kind));
        MARK_NOT_MUTABLE(vector);
        shared[at] = (Shared){vector, INTEGER(vector), count};
    }
    return shared[at].vector;
}
