#include "analysis/locals.h"

#include "analysis/notes.h"
#include "analysis/scope.h"
#include "analysis/tree.h"
#include <limits.h>

// quote(), expression() and local() hide the assignments in their arguments, but only
// while they are base's: the code being searched may itself assign to these names. So the
// search first assumes that all three are shadowed, and drops those it finds unassigned.
static const NameId quoters[] = {NAME_QUOTE, NAME_EXPRESSION, NAME_LOCAL};

enum {
    QUOTER_COUNT = sizeof quoters / sizeof quoters[0],
    ALL_QUOTERS = (1 << QUOTER_COUNT) - 1
};

typedef struct {
    Compiler *c;
    unsigned shadowed;  // the quoters that this pass takes for ordinary functions
    unsigned assigned;  // the quoters that it has found assigned
    int surprises;      // how many of those assignments and of malformed ones it has met
    bool binds;         // false in the passes that only settle `shadowed`
    bool within_assign; // in arguments of assign() that the reference skips

    // The reference searches breadth first, so it reports the shallowest fault.
    const Node *fault;
    int fault_depth;
} Search;

static unsigned quoter_bit(NameId id) {
    for (int i = 0; i < QUOTER_COUNT; i++)
        if (quoters[i] == id)
            return 1U << i;
    return 0;
}

static void found_fault(Search *search, const Node *call, int depth) {
    search->surprises++;
    if (!search->within_assign && depth < search->fault_depth) {
        search->fault = call;
        search->fault_depth = depth;
    }
}

// Takes the variable that a call assigns; NULL if the call is malformed.
static void found(Search *search, const Node *call, Name *name, int depth) {
    Compiler *c = search->c;
    if (!name) {
        found_fault(search, call, depth);
    } else if (!search->binds) {
        search->assigned |= quoter_bit(name->facts.id);
        search->surprises += quoter_bit(name->facts.id) != 0;
    } else if (name->mark != c->mark) {
        name->mark = c->mark;
        scope_bind(c, name);
        if (search->within_assign)
            c->repairs |= REPAIR_HIDDEN_ASSIGNMENT;
    }
}

static Name *assigned_variable(Compiler *c, const Node *assignment) {
    if (assignment->count < 2)
        return NULL;
    const Node *place = node_item(c, assignment, 1);
    if (place->kind != NODE_CALL)
        return node_spelling(c, place);
    while (place->kind == NODE_CALL && place->count >= 2)
        place = node_item(c, place, 1);
    return node_is_name(place) ? node_name(place) : NULL;
}

static void search_call(Search *search, Node *call, int depth);

static inline void search_node(Search *search, Node *node, int depth) {
    if (node->kind == NODE_CALL && node->mentions & ASSIGNS)
        search_call(search, node, depth);
}

static void search_items(Search *search, const Node *call, int first, int depth) {
    for (int i = first; i < call->count; i++)
        search_node(search, &call->items[i], depth + 1);
}

// Remembers a quoter that holds no surprise, or nested local() would be quadratic.
static void search_quoter(Search *search, Node *call, NameId id, int depth) {
    const bool hides =
        !(search->shadowed & quoter_bit(id)) && (id != NAME_LOCAL || call->count == 2);
    if (hides || (!search->binds && call->flags & QUOTES_PLAINLY))
        return;
    const int surprises = search->surprises;
    search_items(search, call, 1, depth);
    if (!search->binds && search->shadowed == ALL_QUOTERS &&
        search->surprises == surprises)
        call->flags |= QUOTES_PLAINLY;
}

static void search_assign_call(Search *search, const Node *call, int depth) {
    const bool within_assign = search->within_assign;
    if (call->count == 3 && node_is_string(&call->items[1]))
        found(search, call, node_spelling(search->c, &call->items[1]), depth);
    else
        search->within_assign = true;
    search_items(search, call, 1, depth);
    search->within_assign = within_assign;
}

static void search_call(Search *search, Node *call, int depth) {
    Compiler *c = search->c;
    arena_descend(c->arena);
    const Node *head = &call->items[0];
    NameId id = call_id(call);
    if (node_is_string(head) && node_spelling(c, head))
        id = node_spelling(c, head)->facts.id;
    else if (node_is_character(head) && !node_is_string(head))
        found_fault(search, call, depth);

    switch (id) {
    case NAME_FUNCTION:
    case NAME_TILDE:
        return;
    case NAME_QUOTE:
    case NAME_EXPRESSION:
    case NAME_LOCAL:
        search_quoter(search, call, id, depth);
        return;
    case NAME_ASSIGN:
    case NAME_DELAYED_ASSIGN:
        search_assign_call(search, call, depth);
        return;
    case NAME_ARROW:
    case NAME_EQUALS:
        found(search, call, assigned_variable(c, call), depth);
        break;
    case NAME_FOR:
        if (call->count > 1 && call->items[1].kind != NODE_CALL &&
            (call->items[1].kind != NODE_CONSTANT || node_is_string(&call->items[1])))
            found(search, call, node_spelling(c, &call->items[1]), depth);
        search_items(search, call, 2, depth);
        return;
    default:
        break;
    }
    search_items(search, call, 0, depth);
}

// Returns the quoters that the forms assign.
static unsigned search_forms(Search search, Node *const *forms, int count) {
    search.fault_depth = INT_MAX;
    for (int i = 0; i < count; i++)
        search_node(&search, forms[i], 0);
    if (!search.fault)
        return search.assigned;
    const Node *fault = search.fault;
    if (call_id(fault) == NAME_ARROW || call_id(fault) == NAME_EQUALS)
        fail_bad_assignment(search.c, fault);
    fail_malformed(search.c, fault, "it needs one non-empty name");
}

static unsigned shadowed_quoters(Compiler *c, Node *const *forms, int count) {
    unsigned outside = 0;
    for (int i = 0; i < QUOTER_COUNT; i++)
        if (!scope_is_base(c, name_of(c, name_symbol(quoters[i]))))
            outside |= 1U << i;
    unsigned shadowed = ALL_QUOTERS;
    while (shadowed != outside) {
        const unsigned assigned =
            search_forms((Search){.c = c, .shadowed = shadowed}, forms, count);
        if ((outside | (shadowed & assigned)) == shadowed)
            break;
        shadowed = outside | (shadowed & assigned);
    }
    return shadowed;
}

static void check_syntax_assigned(Compiler *c, int first) {
    Name *syntax[5];
    int count = 0;
    for (int i = first; i < c->bound_count; i++) {
        const NameId id = c->bound[i]->facts.id;
        if (id == NAME_TILDE || id == NAME_ARROW || id == NAME_EQUALS || id == NAME_FOR ||
            id == NAME_FUNCTION)
            syntax[count++] = c->bound[i];
    }
    if (count > 0)
        note_syntax_assigned(c, syntax, count);
}

static void bind_locals(Compiler *c, Node *const *forms, int count) {
    unsigned mentions = 0;
    for (int i = 0; i < count; i++)
        mentions |= forms[i]->mentions;
    if (!(mentions & ASSIGNS))
        return;
    const unsigned shadowed = mentions & QUOTES ? shadowed_quoters(c, forms, count) : 0;
    const int first = c->bound_count;
    c->mark++;
    search_forms((Search){.c = c, .shadowed = shadowed, .binds = true}, forms, count);
    if (c->options.notes)
        check_syntax_assigned(c, first);
}

// Lists a node, or its elements if it is any kind of list, as c() would.
static int list_forms(Compiler *c, Node *node, Node **forms) {
    SEXP value = node->constant.value;
    const bool is_vector = node->kind == NODE_CONSTANT && Rf_isVectorList(value);
    const int count = is_vector                     ? Rf_length(value)
                      : node->kind == NODE_PAIRLIST ? node->count
                                                    : 1;
    for (int i = 0; forms && i < count; i++)
        forms[i] = is_vector                     ? tree_read(c, VECTOR_ELT(value, i))
                   : node->kind == NODE_PAIRLIST ? &node->items[i]
                                                 : node;
    return count;
}

void locals_bind_function(Compiler *c, Node *formals, Node *body) {
    for (int i = 0; i < formals->count; i++)
        if (formals->items[i].tag)
            scope_bind(c, formals->items[i].tag);
    const int count = list_forms(c, formals, NULL) + list_forms(c, body, NULL);
    Node **forms = ARENA_NEW(c->arena, Node *, count);
    list_forms(c, body, forms + list_forms(c, formals, forms));
    bind_locals(c, forms, count);
}

void locals_bind_top(Compiler *c, Node *const *forms, int count) {
    bind_locals(c, forms, count);
    scope_bind_at_top(c);
}
