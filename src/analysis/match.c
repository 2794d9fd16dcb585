#include "analysis/match.h"

#include "analysis/scope.h"
#include "rt/vm.h"
#include <string.h>

const Callee *callee_of(Compiler *c, Name *name) {
    if (name->callee)
        return name->callee;
    SEXP value = scope_value(c, name);
    Callee *callee = ARENA_NEW(c->arena, Callee, 1);
    *callee = (Callee){.is_function = Rf_isFunction(value), .closure = R_NilValue};
    if (Rf_isPrimitive(value))
        value = VM_CALL("args", value);
    if (TYPEOF(value) == CLOSXP) {
        callee->closure = arena_keep(c->arena, value);
        SEXP formal = R_ClosureFormals(value);
        callee->dots = callee->count = Rf_length(formal);
        callee->formals = ARENA_NEW(c->arena, SEXP, callee->count);
        for (int i = 0; i < callee->count; i++, formal = CDR(formal)) {
            callee->formals[i] = TAG(formal);
            if (callee->formals[i] == R_DotsSymbol && i < callee->dots)
                callee->dots = i;
        }
    }
    return name->callee = callee;
}

// Starts after the previous match, since arguments tend to come in order.
static int exact_formal(const Callee *callee, SEXP tag, int previous) {
    for (int i = 0, at = previous + 1; i < callee->count; i++, at++) {
        if (at == callee->count)
            at = 0;
        if (callee->formals[at] == tag && at != callee->dots)
            return at;
    }
    return -1;
}

typedef struct {
    const Callee *callee;
    const Node *call;
    int *actuals;
    bool *exact; // by item
    int unplaced;
} Match;

static bool match_exact(Match *match) {
    for (int i = 1, previous = -1; i < match->call->count; i++) {
        const Name *tag = match->call->items[i].tag;
        const int formal = tag ? exact_formal(match->callee, tag->symbol, previous) : -1;
        match->exact[i] = formal >= 0;
        if (formal < 0)
            continue;
        if (match->actuals[formal])
            return false;
        match->actuals[previous = formal] = i;
        match->unplaced--;
    }
    return true;
}

// Only the formals before `...` can be abbreviated.
static bool match_partial(Match *match) {
    for (int i = 1; i < match->call->count; i++) {
        const Name *tag = match->call->items[i].tag;
        if (!tag || match->exact[i])
            continue;
        bool placed = false;
        for (int formal = 0; formal < match->callee->dots; formal++) {
            const int holder = match->actuals[formal];
            if ((holder && match->exact[holder]) ||
                !Rf_psmatch(symbol_text(match->callee->formals[formal]),
                            symbol_text(tag->symbol), FALSE))
                continue;
            if (holder || placed)
                return false;
            match->actuals[formal] = i;
            match->unplaced--;
            placed = true;
        }
    }
    return true;
}

// A formal whose tagged argument is empty is still free.
static void match_positions(Match *match) {
    const Node *items = match->call->items;
    int *actuals = match->actuals;
    for (int i = 1, formal = 0; i < match->call->count; i++) {
        if (items[i].tag)
            continue;
        while (formal < match->callee->dots && actuals[formal] &&
               items[actuals[formal]].kind != NODE_MISSING)
            formal++;
        if (formal == match->callee->dots)
            return;
        actuals[formal++] = i;
        match->unplaced--;
    }
}

bool match_call(Compiler *c, const Callee *callee, const Node *call, int *actuals) {
    const bool takes_dots = callee->dots < callee->count;
    if (!actuals && !(call->flags & HAS_TAGS))
        return takes_dots || call->count - 1 <= callee->count;

    if (!actuals)
        actuals = ARENA_NEW(c->arena, int, callee->count);
    memset(actuals, 0, (size_t)callee->count * sizeof(int));
    Match match = {callee, call, actuals, ARENA_NEW(c->arena, bool, call->count),
                   call->count - 1};
    match.exact[0] = false;
    if (!match_exact(&match) || !match_partial(&match))
        return false;
    match_positions(&match);
    return takes_dots || match.unplaced == 0;
}
