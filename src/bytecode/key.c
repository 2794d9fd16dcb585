#include "bytecode/key.h"

#include "bytecode/hash.h"
#include <stdlib.h>
#include <string.h>

void keys_init(KeyTable *keys, Arena *arena) {
    *keys = (KeyTable){.arena = arena, .null = {NO_SLOT}};
}

static void keys_grow(KeyTable *keys) {
    const size_t capacity = keys->capacity ? 4 * keys->capacity : 64;
    Tuple **buckets = ARENA_NEW(keys->arena, Tuple *, capacity);
    memset(buckets, 0, capacity * sizeof(Tuple *));
    for (size_t i = 0; i < keys->capacity; i++) {
        for (Tuple *tuple = keys->buckets[i], *next = NULL; tuple; tuple = next) {
            next = tuple->next;
            tuple->next = buckets[tuple->hash & (capacity - 1)];
            buckets[tuple->hash & (capacity - 1)] = tuple;
        }
    }
    keys->buckets = buckets;
    keys->capacity = capacity;
}

static bool tuples_equal(const Tuple *a, const Tuple *b) {
    if (a->hash != b->hash || a->kind != b->kind || a->count != b->count)
        return false;
    for (int i = 0; i < a->count; i++)
        if (a->words[i] != b->words[i])
            return false;
    return a->kind != TUPLE_OBJECT ||
           R_compute_identical((SEXP)(uintptr_t)a->words[1], (SEXP)(uintptr_t)b->words[1],
                               IDENTICAL_IN_POOL | IDENTICAL_ZEROS);
}

Key *key_of_tuple(KeyTable *keys, Tuple *tuple) {
    if (2 * keys->count >= keys->capacity)
        keys_grow(keys);
    uint64_t hash = tuple->kind;
    for (int i = 0; i < tuple->count; i++)
        hash = (hash + tuple->words[i]) * HASH_FACTOR;
    tuple->hash = (uint32_t)(hash >> 32);

    Tuple **bucket = &keys->buckets[tuple->hash & (keys->capacity - 1)];
    for (Tuple *known = *bucket; known; known = known->next)
        if (tuples_equal(known, tuple))
            return &known->key;
    tuple->key.slot = NO_SLOT;
    tuple->next = *bucket;
    *bucket = tuple;
    keys->count++;
    return &tuple->key;
}

static bool is_plain_scalar(SEXP value, int type) {
    return (type == STRSXP || type == REALSXP || type == INTSXP || type == LGLSXP) &&
           XLENGTH(value) == 1 && !ANY_ATTRIB(value) && !Rf_isS4(value);
}

Key *key_of_object(KeyTable *keys, SEXP value) {
    if (value == R_NilValue)
        return &keys->null;
    const int type = TYPEOF(value);
    Tuple *tuple = tuple_new(keys, TUPLE_SCALAR, 2);
    if (is_plain_scalar(value, type)) {
        tuple->words[0] = (uint64_t)type;
        tuple->words[1] = element_bits(value, type, 0);
    } else {
        tuple->kind = TUPLE_OBJECT;
        tuple->count = 1;
        tuple->words[0] = hash_object(&keys->hashes, keys->arena, value);
        tuple->words[1] = (uintptr_t)value;
        if (type == INTSXP && XLENGTH(value) > 1 && INTEGER_ELT(value, 0) == NA_INTEGER)
            keys->has_index_lookalike = true;
    }
    return key_of_tuple(keys, tuple);
}

typedef struct {
    KeyTable *keys;
    uint64_t *next;
} AttributeWriter;

static SEXP count_attribute(SEXP tag, SEXP value, void *count) {
    (void)tag, (void)value;
    ++*(int *)count;
    return NULL;
}

static SEXP write_attribute(SEXP tag, SEXP value, void *data) {
    AttributeWriter *writer = data;
    *writer->next++ = (uintptr_t)tag;
    *writer->next++ = (uintptr_t)key_of_object(writer->keys, value);
    return NULL;
}

static int compare_words(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

Key *key_of_attributes(KeyTable *keys, SEXP value) {
    int count = 0;
    R_mapAttrib(value, count_attribute, &count);
    Tuple *tuple = tuple_new(keys, TUPLE_ATTRIBUTES, 2 * count);
    AttributeWriter writer = {keys, tuple->words};
    R_mapAttrib(value, write_attribute, &writer);
    qsort(tuple->words, (size_t)count, 2 * sizeof(uint64_t), compare_words);
    return key_of_tuple(keys, tuple);
}
