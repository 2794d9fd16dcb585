#include "analysis/imports.h"

#include <string.h>

static SEXP namespace_info(SEXP ns, const char *field) {
    SEXP info = binding_get(ns, R_NamespaceEnvSymbol);
    return TYPEOF(info) == ENVSXP ? binding_get(info, Rf_install(field)) : R_NilValue;
}

static SEXP namespace_named(Arena *arena, SEXP name) {
    return R_FindNamespace(arena_keep(arena, Rf_ScalarString(name)));
}

static bool exports(SEXP ns, SEXP symbol) {
    SEXP table = ns == R_BaseNamespace ? ns : namespace_info(ns, "exports");
    return TYPEOF(table) == ENVSXP && R_existsVarInFrame(table, symbol);
}

// What importFrom() calls the name in its source, or NULL if it does not import it.
static SEXP original_name(SEXP selection, SEXP symbol) {
    SEXP names = Rf_getAttrib(selection, R_NamesSymbol);
    for (R_xlen_t i = 0; i < Rf_xlength(names); i++)
        if (STRING_ELT(names, i) == PRINTNAME(symbol))
            return STRING_ELT(selection, i);
    return NULL;
}

bool comes_from_base(Arena *arena, SEXP ns, SEXP symbol) {
    arena_descend(arena);
    if (R_existsVarInFrame(ns, symbol)) {
        SEXP spec = R_NamespaceEnvSpec(ns);
        return TYPEOF(spec) == STRSXP && strcmp(CHAR(STRING_ELT(spec, 0)), "base") == 0;
    }
    SEXP imports = namespace_info(ns, "imports");
    if (TYPEOF(imports) != VECSXP)
        return false;

    // Later imports hide earlier ones.
    SEXP packages = Rf_getAttrib(arena_keep(arena, imports), R_NamesSymbol);
    for (R_xlen_t i = Rf_xlength(packages) - 1; i >= 0; i--) {
        SEXP selection = VECTOR_ELT(imports, i);
        const bool whole = TYPEOF(selection) == LGLSXP;
        SEXP original =
            TYPEOF(selection) == STRSXP ? original_name(selection, symbol) : NULL;
        if (!whole && !original)
            continue;
        SEXP source = namespace_named(arena, STRING_ELT(packages, i));
        if (whole && !exports(source, symbol))
            continue;
        return (whole || original == PRINTNAME(symbol)) &&
               comes_from_base(arena, source, symbol);
    }
    return false;
}
