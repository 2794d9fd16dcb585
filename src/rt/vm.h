// Every call from C into R code: R's .Internal functions and the package's R helpers.
#ifndef FASTCMP_RT_VM_H
#define FASTCMP_RT_VM_H

#include "rt/compat.h"

// Binds the package to its namespace, where the helpers are.
void vm_init(SEXP ns);
void vm_release(void);

// A list that lasts until the package is unloaded.
SEXP vm_permanent_list(int length);

// Calls an R function of the namespace or of base. The arguments must be protected; they
// are quoted, so that user code among them is not evaluated.
SEXP vm_call(const char *function, int count, const SEXP *args);

#define VM_CALL(function, ...)                                                           \
    vm_call(function, (int)(sizeof((SEXP[]){__VA_ARGS__}) / sizeof(SEXP)),               \
            (SEXP[]){__VA_ARGS__})

int vm_bytecode_version(void);

// A call for vm_make_code() to fill in. A job makes one and reuses it.
SEXP vm_code_maker(void);
SEXP vm_make_code(SEXP maker, SEXP words, SEXP constants);

// The two halves of a bytecode object, in time that does not depend on its constants.
SEXP vm_code_words(SEXP code);
SEXP vm_code_constants(SEXP code);

// Writes an object in the format of compiler::loadcmp().
void vm_save_to_file(SEXP object, SEXP file, SEXP ascii, SEXP version);

bool vm_is_builtin_internal(SEXP symbol);

// The bytes of C stack that R would still let us use.
size_t vm_stack_left(void);

#endif
