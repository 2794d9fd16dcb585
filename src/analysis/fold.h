// Constant folding. The values come from R's own functions, so that even their
// representation (1:3 is compact) is the reference's.
#ifndef FASTCMP_ANALYSIS_FOLD_H
#define FASTCMP_ANALYSIS_FOLD_H

#include "analysis/tree.h"

// The protected value of a node if it is a small constant, and otherwise NULL.
SEXP fold(Compiler *c, Node *node);

// A quick test that rules out most symbols and calls.
static inline bool may_fold(const Node *node) {
    if (node->kind == NODE_SYMBOL)
        return node_name(node)->facts.traits & CONSTANT;
    return node->kind == NODE_CALL && node->items[0].kind == NODE_SYMBOL &&
           node_name(&node->items[0])->facts.traits & FOLDS &&
           !(node->flags & NEVER_FOLDS);
}

#endif
