// Source references, which R keeps in attributes: a list on `{`, one on a function.
#include "codegen/codegen.h"

const Constant *srcref_of(Compiler *c, SEXP value, int index) {
    SEXP srcref = Rf_getAttrib(value, symbols.srcref);
    if (TYPEOF(srcref) == VECSXP && XLENGTH(srcref) > index)
        srcref = VECTOR_ELT(srcref, index);
    else if (TYPEOF(srcref) != INTSXP || XLENGTH(srcref) < 6)
        return NULL;
    if (srcref == R_NilValue)
        return NULL;
    Constant *constant = ARENA_NEW(c->arena, Constant, 1);
    *constant = constant_of(&c->out.keys, srcref);
    return constant;
}

// A statement without a source reference does not inherit the block's.
void locate_statement(Compiler *c, const Node *block, int index, const Node *statement) {
    Location *at = &c->out.unit.location;
    at->expr = &statement->constant;
    if (at->srcref) {
        const Constant *srcref = srcref_of(c, block->constant.value, index);
        at->srcref = srcref ? srcref : &c->out.null;
    }
}
