// Notes and errors. Their wording is the reference's, since tools search logs for it.
#ifndef FASTCMP_ANALYSIS_NOTES_H
#define FASTCMP_ANALYSIS_NOTES_H

#include "analysis/compiler.h"

// Prints a note about the current location, if notes are on. A "%s" in the format stands
// for the name, which may be NULL.
void note(Compiler *c, const char *format, const Name *name);

// A note about a name that is not bound, unless the options exempt it.
void note_undefined(Compiler *c, const char *format, const Name *name);

// Notes why a call does not match the formals of a closure.
void note_mismatch(Compiler *c, SEXP closure, const Node *call);

void note_syntax_assigned(Compiler *c, Name *const *names, int count);

// Stops with an error in the call being compiled, at the current location or at none.
FASTCMP_NORETURN void fail(Compiler *c, const char *message);
FASTCMP_NORETURN void fail_unlocated(Compiler *c, const char *message);
FASTCMP_NORETURN void fail_bad_assignment(Compiler *c, const Node *assignment);

// For code on which the reference fails by accident.
FASTCMP_NORETURN void fail_malformed(Compiler *c, const Node *call, const char *problem);

#endif
