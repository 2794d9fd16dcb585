// The operands of a row: their number and their kinds.
#include "assembly/step.h"
#include <stdarg.h>
#include <string.h>

void refuse(Place place, const char *format, ...) {
    char reason[256];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(reason, sizeof reason, format, args);
    va_end(args);
    Rf_errorcall(R_NilValue, "%s %d: %s %s", place.unit, place.number, place.op, reason);
}

Target *target_named(Map *targets, Emitter *out, SEXP name) {
    Target **slot = (Target **)map_slot(targets, out->arena, name);
    if (!*slot) {
        *slot = ARENA_NEW(out->arena, Target, 1);
        **slot = (Target){label_new(out), -1, name};
    }
    return *slot;
}

static void add_targets(Step *step, SEXP labels, Map *targets, Emitter *out) {
    for (int i = 0; i < Rf_length(labels); i++) {
        if (TYPEOF(labels) != STRSXP || CHAR(STRING_ELT(labels, i))[0] != '@')
            refuse(step->place, "needs a label, such as @end");
        step->targets[step->target_count++] =
            target_named(targets, out, STRING_ELT(labels, i));
    }
}

static void read_switch(Step *step, SEXP args, Map *targets, Emitter *out) {
    if (TYPEOF(args) != VECSXP || XLENGTH(args) != 2 ||
        Rf_length(VECTOR_ELT(args, 0)) == 0)
        refuse(step->place, "needs its labels by position, and then any by name");
    SEXP by_position = VECTOR_ELT(args, 0), by_name = VECTOR_ELT(args, 1);
    step->named_targets = Rf_length(by_name);
    step->targets =
        ARENA_NEW(out->arena, Target *, Rf_length(by_position) + step->named_targets);
    add_targets(step, by_name, targets, out);
    add_targets(step, by_position, targets, out);

    step->value = step->named_targets ? Rf_getAttrib(by_name, R_NamesSymbol) : R_NilValue;
    for (int i = 0; i < step->named_targets; i++)
        if (step->value == R_NilValue ||
            (*CHAR(STRING_ELT(step->value, i)) == '\0') != (i == step->named_targets - 1))
            refuse(step->place,
                   "needs a name for each label after ';' but the last, the default");
}

static int read_number(const Step *step, SEXP value, int most) {
    const double number =
        Rf_isNumeric(value) && XLENGTH(value) == 1 ? Rf_asReal(value) : -1;
    if (!(number >= 0 && number <= most) || number != (int)number)
        refuse(step->place, "needs a whole number from 0 to %d", most);
    return (int)number;
}

static SEXP read_symbol(const Step *step, SEXP value) {
    if (TYPEOF(value) == STRSXP && XLENGTH(value) == 1 && *CHAR(STRING_ELT(value, 0)) &&
        *CHAR(STRING_ELT(value, 0)) != '@')
        return Rf_installTrChar(STRING_ELT(value, 0));
    if (TYPEOF(value) != SYMSXP || value == R_MissingArg)
        refuse(step->place, "needs a name");
    return value;
}

static int read_math1(const Step *step, SEXP value) {
    const char *name = symbol_text(read_symbol(step, value));
    for (int i = 0; i < MATH1_COUNT; i++)
        if (strcmp(name, math1_names[i]) == 0)
            return i;
    refuse(step->place, "has no function '%s'", name);
}

static void check_formals(const Step *step, SEXP formals) {
    for (; formals != R_NilValue; formals = CDR(formals))
        if (TYPEOF(formals) != LISTSXP || TYPEOF(TAG(formals)) != SYMSXP)
            refuse(step->place, "needs formals, such as x, y = 1");
}

static void read_operand(Step *step, OperandKind kind, SEXP value, Map *targets,
                         Emitter *out) {
    switch (kind) {
    case OPERAND_LABEL:
        if (Rf_length(value) != 1)
            refuse(step->place, "needs one label");
        step->targets = ARENA_NEW(out->arena, Target *, 1);
        add_targets(step, value, targets, out);
        return;
    case OPERAND_COUNT:
        step->number =
            read_number(step, value, step->op == OP_DOTCALL ? MAX_DOTCALL_ARGS : INT_MAX);
        return;
    case OPERAND_FLAG:
        step->number = read_number(step, value, 1);
        return;
    case OPERAND_MATH1:
        step->number = read_math1(step, value);
        return;
    case OPERAND_SYMBOL:
        value = read_symbol(step, value);
        break;
    case OPERAND_CALL:
        if (TYPEOF(value) != LANGSXP || TYPEOF(CAR(value)) != SYMSXP)
            refuse(step->place, "needs a call to a function by its name");
        break;
    case OPERAND_CLOSURE:
        check_formals(step, value);
        break;
    default:
        if (TYPEOF(value) == BCODESXP || TYPEOF(value) == PROMSXP)
            refuse(step->place, "cannot take a %s object", Rf_type2char(TYPEOF(value)));
    }
    step->value = value;
}

void step_read(Step *step, SEXP args, Map *targets, Emitter *out) {
    const OpcodeInfo *info = &opcode_info[step->op];
    if (info->flow == FLOW_RETIRED)
        refuse(step->place, "is an instruction that R no longer uses");
    if (step->op == OP_SWITCH) {
        read_switch(step, args, targets, out);
        return;
    }
    const int first = info->operands[0] == OPERAND_EXPR,
              count = info->operand_count - first;
    if (count == 0 && args != R_NilValue)
        refuse(step->place, "takes no operand");
    if (count > 1 && (TYPEOF(args) != VECSXP || XLENGTH(args) != count))
        refuse(step->place, "takes %d operands", count);
    for (int i = 0; i < count; i++)
        read_operand(step, info->operands[first + i],
                     count > 1 ? VECTOR_ELT(args, i) : args, targets, out);
}
