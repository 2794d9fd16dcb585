// Matches the arguments of a call to the formals of the function that it names.
#ifndef FASTCMP_ANALYSIS_MATCH_H
#define FASTCMP_ANALYSIS_MATCH_H

#include "analysis/compiler.h"

typedef struct Callee {
    bool is_function;
    SEXP closure;  // the function, or what args() says of a primitive; may be R_NilValue
    SEXP *formals; // their symbols
    int count;
    int dots; // the position of `...`, or `count`
} Callee;

// What a name that the code does not bind stands for. Looks it up once per compile.
const Callee *callee_of(Compiler *c, Name *name);

// Whether R would accept the call, which must not pass `...`. If `actuals` is not NULL,
// it gets the item of the call for each formal, or 0.
bool match_call(Compiler *c, const Callee *callee, const Node *call, int *actuals);

#endif
