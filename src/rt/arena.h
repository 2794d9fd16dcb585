// The resources of one job: scratch memory, GC roots, C stack and time. A job can
// re-enter the package through R code, so nothing here is global.
#ifndef FASTCMP_RT_ARENA_H
#define FASTCMP_RT_ARENA_H

#include "rt/compat.h"

enum {
    // The deepest nesting of calls, or of assembly blocks, that the package accepts.
    MAX_DEPTH = 6000,
    // How much of R's protection stack a job may hold.
    MAX_PINNED = 64
};

typedef struct Arena {
    char *next, *end;
    struct ArenaBlock *blocks, *arrays; // see arena_grow() for the second list
    size_t block_size;

    SEXP roots; // a list whose first element is the previous, full list
    PROTECT_INDEX roots_index;
    int root_count, root_capacity;
    int pinned;

    uintptr_t stack_start;
    size_t stack_allowance;
    unsigned steps;
} Arena;

// Runs a job with a fresh arena, and frees the arena however the job ends.
SEXP arena_run(SEXP (*job)(Arena *arena, void *data), void *data);

// Whether a job is under way somewhere up the stack.
bool arena_any_running(void);

void *arena_alloc_block(Arena *arena, size_t size);
void arena_extend_stack(Arena *arena, size_t used);

// Uninitialised memory that lasts until the job ends.
static inline void *arena_alloc(Arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size > (size_t)(arena->end - arena->next))
        return arena_alloc_block(arena, size);
    arena->next += size;
    return arena->next - size;
}

// Gives back the end of a piece of memory, if nothing was allocated after it.
static inline void arena_shrink(Arena *arena, void *memory, size_t size, size_t kept) {
    if ((char *)memory + size == arena->next)
        arena->next = (char *)memory + kept;
}

#define ARENA_NEW(arena, type, count)                                                    \
    ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

// Makes an array hold at least `needed` elements. Pointers into it become invalid.
void *arena_grow(Arena *arena, const void *old, int *capacity, int needed, size_t size);

#define ARENA_RESERVE(arena, array, capacity, needed)                                    \
    ((needed) > (capacity) ? (void)((array) = arena_grow(arena, array, &(capacity),      \
                                                         needed, sizeof((array)[0])))    \
                           : (void)0)

// Protects an object until the job ends, and returns it.
SEXP arena_keep(Arena *arena, SEXP value);

// The same while the job has no PROTECT open, which for the first few need not allocate.
static inline SEXP arena_pin(Arena *arena, SEXP value) {
    if (arena->pinned == MAX_PINNED)
        return arena_keep(arena, value);
    arena->pinned++;
    return PROTECT(value);
}

// Lets R answer an interrupt or a time limit now and then.
static inline void arena_poll(Arena *arena) {
    if (++arena->steps % 4096 == 0)
        R_CheckUserInterrupt();
}

// Guards one level of recursion. R_CheckStack() will not do: the error that it raises
// skips calling handlers, and so would escape from the JIT hook into the user's program.
static inline void arena_descend(Arena *arena) {
    const char marker = 0;
    const uintptr_t here = (uintptr_t)&marker;
    const uintptr_t start = arena->stack_start;
    const size_t used = here < start ? start - here : here - start;
    if (used > arena->stack_allowance)
        arena_extend_stack(arena, used);
    arena_poll(arena);
}

#endif
