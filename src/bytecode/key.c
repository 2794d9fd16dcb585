#include "bytecode/key.h"

#include "bytecode/hash.h"
#include <stdlib.h>
#include <string.h>

void keys_init(KeyTable *keys, Arena *arena) {
    *keys = (KeyTable){.arena = arena, .null = {NO_SLOT}};
}

static void keys_grow(KeyTable *keys) {
    const size_t capacity = keys->capacity ? 4 * keys->capacity : 64;
    Tuple **tuples = ARENA_NEW(keys->arena, Tuple *, capacity);
    uint32_t *hashes = ARENA_NEW(keys->arena, uint32_t, capacity);
    memset(hashes, 0, capacity * sizeof(uint32_t));
    for (size_t i = 0; i < keys->capacity; i++) {
        if (!keys->hashes[i])
            continue;
        size_t at = keys->hashes[i] & (capacity - 1);
        while (hashes[at])
            at = (at + 1) & (capacity - 1);
        hashes[at] = keys->hashes[i];
        tuples[at] = keys->tuples[i];
    }
    keys->tuples = tuples;
    keys->hashes = hashes;
    keys->capacity = capacity;
}

// The object of a TUPLE_OBJECT lies just past the words that count.
static SEXP tuple_object(const Tuple *tuple) {
    SEXP object = NULL;
    memcpy(&object, &tuple->words[1], sizeof(SEXP));
    return object;
}

static bool tuples_equal(const Tuple *a, const Tuple *b) {
    if (a->kind != b->kind || a->count != b->count)
        return false;
    for (int i = 0; i < a->count; i++)
        if (a->words[i] != b->words[i])
            return false;
    return a->kind != TUPLE_OBJECT ||
           R_compute_identical(tuple_object(a), tuple_object(b),
                               IDENTICAL_IN_POOL | IDENTICAL_ZEROS);
}

Key *key_of_tuple(KeyTable *keys, Tuple *tuple) {
    if (2 * keys->count >= keys->capacity)
        keys_grow(keys);
    uint64_t sum = tuple->kind;
    for (int i = 0; i < tuple->count; i++)
        sum = (sum + tuple->words[i]) * HASH_FACTOR;
    const uint32_t hash = (uint32_t)hash_mix(sum, sum >> 29) | UINT32_C(1) << 31;

    size_t at = hash & (keys->capacity - 1);
    for (; keys->hashes[at]; at = (at + 1) & (keys->capacity - 1)) {
        if (keys->hashes[at] == hash && tuples_equal(keys->tuples[at], tuple)) {
            arena_shrink(keys->arena, tuple, tuple_size(tuple->room), 0);
            return &keys->tuples[at]->key;
        }
    }
    if (tuple->kind != TUPLE_OBJECT)
        arena_shrink(keys->arena, tuple, tuple_size(tuple->room),
                     tuple_size(tuple->count));
    keys->hashes[at] = hash;
    keys->tuples[at] = tuple;
    keys->count++;
    tuple->key.slot = NO_SLOT;
    return &tuple->key;
}

static bool is_plain_scalar(SEXP value, int type) {
    return (type == STRSXP || type == REALSXP || type == INTSXP || type == LGLSXP) &&
           XLENGTH(value) == 1 && !ANY_ATTRIB(value) && !Rf_isS4(value);
}

static Key *key_by_comparing(KeyTable *keys, SEXP value, int type) {
    if (type == INTSXP && XLENGTH(value) > 1 && INTEGER_ELT(value, 0) == NA_INTEGER)
        keys->has_index_lookalike = true;
    const uint64_t hash = hash_object(&keys->object_hashes, keys->arena, value);
    Tuple *tuple = tuple_new(keys, TUPLE_OBJECT, 2);
    tuple->count = 1;
    tuple->words[0] = hash;
    memcpy(&tuple->words[1], &value, sizeof(SEXP));
    return key_of_tuple(keys, tuple);
}

Key *key_of_object(KeyTable *keys, SEXP value) {
    if (value == R_NilValue)
        return &keys->null;
    const int type = TYPEOF(value);
    if (is_plain_scalar(value, type)) {
        Tuple *tuple = tuple_new(keys, TUPLE_SCALAR, 2);
        tuple->words[0] = (uint64_t)type;
        tuple->words[1] = element_bits(value, type, 0);
        return key_of_tuple(keys, tuple);
    }
    if (is_short_vector(value))
        return key_by_comparing(keys, value, type);
    void **key = map_slot(&keys->object_keys, keys->arena, value);
    if (!*key)
        *key = key_by_comparing(keys, value, type);
    return *key;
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
