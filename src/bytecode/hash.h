// Hashes of R objects. Objects that identical() takes for equal hash alike, unless they
// hold strings in different encodings: that is how the pool keeps those apart.
#ifndef FASTCMP_BYTECODE_HASH_H
#define FASTCMP_BYTECODE_HASH_H

#include "rt/map.h"
#include <string.h>

// identical() knows one NA and one other NaN.
static inline uint64_t double_bits(double value) {
    if (ISNAN(value))
        value = R_IsNA(value) ? NA_REAL : R_NaN;
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// An element of an atomic vector as one word, which is exact unless it is complex.
static inline uint64_t element_bits(SEXP vector, int type, R_xlen_t i) {
    switch (type) {
    case STRSXP: // R stores each string once per encoding
        return (uintptr_t)STRING_ELT(vector, i);
    case REALSXP:
        return double_bits(REAL_ELT(vector, i));
    case INTSXP:
        return (uint32_t)INTEGER_ELT(vector, i);
    case LGLSXP:
        return (uint32_t)LOGICAL_ELT(vector, i);
    case CPLXSXP: {
        const Rcomplex number = COMPLEX_ELT(vector, i);
        return hash_mix(hash_mix(0, double_bits(number.r)), double_bits(number.i));
    }
    default:
        return RAW_ELT(vector, i);
    }
}

// Whether an object is quicker to hash and compare again than to remember.
static inline bool is_short_vector(SEXP value) {
    return Rf_isVectorAtomic(value) && XLENGTH(value) < 32;
}

// `memo` remembers the hashes of large objects, which must stay protected.
uint64_t hash_object(Map *memo, Arena *arena, SEXP value);

#endif
