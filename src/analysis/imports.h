// Follows a name through the import tables of namespaces.
#ifndef FASTCMP_ANALYSIS_IMPORTS_H
#define FASTCMP_ANALYSIS_IMPORTS_H

#include "rt/arena.h"

// Whether the namespace gets the name from base, and under that same name.
bool comes_from_base(Arena *arena, SEXP ns, SEXP symbol);

#endif
