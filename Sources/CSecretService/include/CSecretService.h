// libsecret, loaded on first use. Linking it would slow every start, and would keep Coffer from
// running where it is not installed. GLib's types stay behind this header.
#ifndef COFFER_SECRET_SERVICE_H
#define COFFER_SECRET_SERVICE_H

#include <stdbool.h>
#include <stddef.h>

#pragma clang assume_nonnull begin

/// A session with a Secret Service, for the thread that made it. A call that fails
/// returns false, NULL or -1, and `coffer_keyring_error` says why.
typedef struct CofferKeyring CofferKeyring;

/// NULL if libsecret is not installed.
CofferKeyring *_Nullable coffer_keyring_new(void);
void coffer_keyring_free(CofferKeyring *keyring);

/// Why the last call failed, or NULL if it did not.
const char *_Nullable coffer_keyring_error(CofferKeyring *keyring);

bool coffer_keyring_connect(CofferKeyring *keyring, const char *bus_address);

/// The path of the collection with that alias, to be freed. NULL, with no error, if there is none.
char *_Nullable coffer_keyring_alias(CofferKeyring *keyring, const char *alias);

/// Picks the collection that the calls below work on. False, with no error, if there is none.
bool coffer_keyring_select(CofferKeyring *keyring, const char *path);

/// Whether the collection was locked when it was selected.
bool coffer_keyring_is_locked(CofferKeyring *keyring);

/// Adds an item. It never replaces one.
bool coffer_keyring_add(CofferKeyring *keyring, const char *owner, const char *name,
                        const char *label, const void *_Nullable text, size_t size);

/// Finds an owner's items of that name, or of any name, and returns their number. The calls below
/// take an index into them, and what they return lasts until the next search.
int coffer_keyring_search(CofferKeyring *keyring, const char *owner, const char *_Nullable name);

const char *_Nullable coffer_keyring_name(CofferKeyring *keyring, int index);

/// Whether the item was locked, to this client, when it was found.
bool coffer_keyring_item_is_locked(CofferKeyring *keyring, int index);

/// Asks for access to all that was found, and waits while the service asks its user. The next search
/// shows what came of it.
void coffer_keyring_unlock_items(CofferKeyring *keyring);

/// Ends any wait for the service's user, now or later. Any thread may call it.
void coffer_keyring_give_up(CofferKeyring *keyring);
bool coffer_keyring_has_given_up(CofferKeyring *keyring);

/// The item's secret, in memory that libsecret locks and wipes.
const void *_Nullable coffer_keyring_text(CofferKeyring *keyring, int index, size_t *size);

bool coffer_keyring_delete(CofferKeyring *keyring, int index);

#pragma clang assume_nonnull end

#endif
