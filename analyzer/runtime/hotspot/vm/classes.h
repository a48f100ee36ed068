/* Java classes and their fields. */
#pragma once

#include "runtime/hotspot/vm/traits.h"
#include "runtime/hotspot/vm/vm.h"

struct field {
    const char *name;
    uint32_t offset; /* in the object, or for a static field in the class's mirror */
    char type;       /* the first letter of its signature */
    uint8_t width;   /* 0 for a reference */
    bool is_static;
    bool is_final;
    remote_addr signature; /* a Symbol */
};

struct klass {
    remote_addr address;
    struct klass *super;
    const char *name; /* as a thread dump writes it */
    const char *type; /* the same, without the number that the JVM gives a lambda */
    uint64_t traits;  /* enum trait, inherited ones included */
    uint32_t bytes;   /* of an instance, or of an array's header */
    bool is_array;
    bool holds_references; /* an array of objects */
    uint8_t element_shift;
    void *roles; /* for the catalogue's view of it; freed with g_free() */

    /* Private. */
    remote_addr symbol;
    unsigned checked;
    GArray *fields;
    GArray *references;
    GHashTable *found;
};

struct classes;
struct classes *classes_new(const struct vm *vm);
void classes_free(struct classes *classes);

/** Starts a sample: each class is checked again on first use, as it may have been unloaded. */
void classes_expire(struct classes *classes);

/** nullptr if no class is at @address. The result lasts as long as @classes. */
struct klass *classes_at(struct classes *classes, remote_addr address);

/** The addresses (remote_addr) of @root and all its subclasses. The caller frees the array. */
GArray *classes_below(struct classes *classes, remote_addr root);

/** A direct subclass of @parent by its internal name, such as "java/lang/Thread"; or nullptr. */
struct klass *classes_child(struct classes *classes, remote_addr parent, const char *name);

/** The fields (struct field) that @klass itself declares. */
const GArray *klass_fields(struct classes *classes, struct klass *klass);

/** The one called @name among those, or nullptr. */
const struct field *klass_own_field(struct classes *classes, struct klass *klass, const char *name);

/**
 * The instance field @name, or nullptr. The class nearest to Object wins, since applications shadow
 * the fields of libraries. The answer is remembered by the address of @name, which must not change.
 */
const struct field *klass_field(struct classes *classes, struct klass *klass, const char *name);

/** The offsets (uint32_t) of an instance's strong references. */
const GArray *klass_references(struct classes *classes, struct klass *klass);
