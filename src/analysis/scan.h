// Searches for calls that decide how the code around them is compiled.
#ifndef FASTCMP_ANALYSIS_SCAN_H
#define FASTCMP_ANALYSIS_SCAN_H

#include "analysis/compiler.h"

// Whether code calls browser() other than in an inner function. It stays interpreted
// then, so that the debugger can step through it.
bool may_call_browser(Compiler *c, const Node *node);

// Whether this part of a loop may leave the loop other than by a GOTO, so that the loop
// needs a context to unwind to.
bool needs_loop_context(Compiler *c, const Node *node);

#endif
