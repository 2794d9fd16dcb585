// Finds the variables that code assigns in its own frame, and binds them in the scope.
#ifndef FASTCMP_ANALYSIS_LOCALS_H
#define FASTCMP_ANALYSIS_LOCALS_H

#include "analysis/compiler.h"

// Binds the formals and the locals of a function; scope_leave() undoes it.
void locals_bind_function(Compiler *c, Node *formals, Node *body);

// Binds what top-level expressions assign, in the frame where they will run.
void locals_bind_top(Compiler *c, Node *const *forms, int count);

#endif
