/* Names thread-local keys after the fields that hold them. A key does not know its own. */
#pragma once

#include "runtime/hotspot/concurrent/lore.h"

struct keys *keys_new(void);
void keys_free(struct keys *keys);

/** A number for a ThreadLocal that no collection changes; 0 for any other object. */
uint64_t key_id(const struct survey *survey, oop key);
/** The same for a slot of the table that a thread with @roles has. */
uint64_t key_id_of_slot(const struct roles *roles, uint32_t slot);

/** Asks for a name, at the next search. @key is the object, where that is known. */
void keys_want(struct keys *keys, const struct survey *survey, uint64_t id, oop key);

/** Looks for the wanted keys. A failure only leaves them unnamed. */
void keys_search(struct keys *keys, const struct survey *survey);

/** "package.Class.field", with "?" for the field if only the class is known; or nullptr. */
const char *keys_name(const struct keys *keys, uint64_t id);
