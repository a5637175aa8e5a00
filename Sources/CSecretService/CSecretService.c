#include "CSecretService.h"

#define SECRET_API_SUBJECT_TO_CHANGE  // To name a collection by its path.
#include <dlfcn.h>
#include <libsecret/secret.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS(F) \
  F(g_cancellable_cancel) F(g_cancellable_is_cancelled) F(g_cancellable_new) F(g_clear_error) \
  F(g_dbus_connection_call) F(g_dbus_connection_is_closed) \
  F(g_dbus_connection_new_for_address_sync) F(g_dbus_proxy_get_name) F(g_object_ref) \
  F(g_dbus_error_quark) F(g_error_matches) F(g_hash_table_insert) F(g_hash_table_lookup) \
  F(g_hash_table_new) F(g_hash_table_unref) F(g_initable_new) F(g_list_free_full) \
  F(g_list_length) F(g_list_nth_data) F(g_main_context_iteration) F(g_main_context_new) \
  F(g_main_context_pop_thread_default) F(g_main_context_push_thread_default) \
  F(g_main_context_unref) F(g_object_set) F(g_object_set_data_full) F(g_object_unref) \
  F(g_str_equal) F(g_str_hash) F(g_type_class_peek_parent) \
  F(g_type_register_static_simple) F(g_variant_is_object_path) \
  F(secret_collection_get_locked) F(secret_collection_new_for_dbus_path_sync) \
  F(secret_collection_search_sync) F(secret_item_create_sync) F(secret_item_delete_sync) \
  F(secret_item_get_attributes) F(secret_item_get_secret) F(secret_item_load_secret_sync) \
  F(secret_item_get_locked) F(secret_service_get_session_dbus_path) F(secret_service_unlock_sync) \
  F(secret_service_get_type) F(secret_service_read_alias_dbus_path_sync) \
  F(secret_value_get) F(secret_value_new) F(secret_value_unref)

#undef g_str_equal  // A macro as well, in newer GLib.
#define FIELD(name) __typeof__(name) *name;
static struct {
  FUNCTIONS(FIELD)
} lib;

// SecretService's constructor insists on GLib's shared session bus, which autolaunches a bus where
// there is none and ends the process when the bus goes. This subclass takes that back, so that it
// uses the connection that it is given.
static GType service_type;
static GObjectClass *service_parent;

static GObject *construct_service(GType type, guint count, GObjectConstructParam *properties) {
  GObject *service = service_parent->constructor(type, count, properties);
  lib.g_object_set(service, "g-bus-type", G_BUS_TYPE_NONE, NULL);
  return service;
}

static void set_up_service_class(gpointer class, gpointer unused) {
  service_parent = lib.g_type_class_peek_parent(class);
  ((GObjectClass *)class)->constructor = construct_service;
}

static void load(void) {
  // dlsym searches a library's dependencies too, and so finds GLib.
  void *library = dlopen("libsecret-1.so.0", RTLD_NOW);
  if (!library) return;
#define FIND(name) \
  if (!(lib.name = dlsym(library, #name))) return;
  FUNCTIONS(FIND)
  service_type = lib.g_type_register_static_simple(
      lib.secret_service_get_type(), "CofferSecretService", sizeof(SecretServiceClass),
      set_up_service_class, sizeof(SecretService), NULL, 0);
}

struct CofferKeyring {
  // Signals queue up here, and not in the default context, which nothing in Coffer runs.
  GMainContext *context;
  GDBusConnection *bus;
  SecretService *service;
  SecretCollection *collection;
  GList *items;
  GCancellable *cancellable;
  GError *error;
};

// KeePassXC asks its user about each client, and to it a client is a connection to the bus. So the
// process keeps its connection, and is asked about once.
static GDBusConnection *shared_bus(const char *address, GError **error) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static GDBusConnection *bus;
  static char *known_address;
  pthread_mutex_lock(&lock);
  if (!bus || !known_address || strcmp(known_address, address) != 0 ||
      lib.g_dbus_connection_is_closed(bus)) {
    if (bus) lib.g_object_unref(bus);
    free(known_address);
    known_address = strdup(address);
    GDBusConnectionFlags flags = G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
                                 G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION;
    bus = lib.g_dbus_connection_new_for_address_sync(address, flags, NULL, NULL, error);
  }
  GDBusConnection *result = bus ? (lib.g_object_ref)(bus) : NULL;
  pthread_mutex_unlock(&lock);
  return result;
}

static GError **fresh_error(CofferKeyring *k) {
  lib.g_clear_error(&k->error);
  return &k->error;
}

static void release(gpointer object) {
  if (object) lib.g_object_unref(object);
}

static GHashTable *attributes(const char *owner, const char *name) {
  GHashTable *table = lib.g_hash_table_new(lib.g_str_hash, lib.g_str_equal);
  lib.g_hash_table_insert(table, "application", "coffer");
  lib.g_hash_table_insert(table, "owner", (char *)owner);
  if (name) lib.g_hash_table_insert(table, "name", (char *)name);
  return table;
}

CofferKeyring *coffer_keyring_new(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  CofferKeyring *k = service_type ? calloc(1, sizeof *k) : NULL;
  if (!k) return NULL;
  k->cancellable = lib.g_cancellable_new();
  k->context = lib.g_main_context_new();
  lib.g_main_context_push_thread_default(k->context);
  return k;
}

void coffer_keyring_free(CofferKeyring *k) {
  lib.g_list_free_full(k->items, release);
  release(k->collection);
  // The service would keep the session for as long as the connection lasts.
  const char *session = k->service ? lib.secret_service_get_session_dbus_path(k->service) : NULL;
  if (session)
    lib.g_dbus_connection_call(k->bus, lib.g_dbus_proxy_get_name((GDBusProxy *)k->service), session,
                               "org.freedesktop.Secret.Session", "Close", NULL, NULL,
                               G_DBUS_CALL_FLAGS_NO_AUTO_START, -1, NULL, NULL, NULL);
  release(k->service);
  release(k->bus);
  release(k->cancellable);
  while (lib.g_main_context_iteration(k->context, FALSE)) continue;
  lib.g_main_context_pop_thread_default(k->context);
  lib.g_main_context_unref(k->context);
  lib.g_clear_error(&k->error);
  free(k);
}

const char *coffer_keyring_error(CofferKeyring *k) { return k->error ? k->error->message : NULL; }

bool coffer_keyring_connect(CofferKeyring *k, const char *bus_address) {
  k->bus = shared_bus(bus_address, &k->error);
  if (!k->bus) return false;
  k->service = lib.g_initable_new(service_type, NULL, &k->error, "g-connection", k->bus, "flags",
                                  SECRET_SERVICE_OPEN_SESSION, NULL);
  return k->service;
}

char *coffer_keyring_alias(CofferKeyring *k, const char *alias) {
  return lib.secret_service_read_alias_dbus_path_sync(k->service, alias, NULL, fresh_error(k));
}

bool coffer_keyring_select(CofferKeyring *k, const char *path) {
  lib.g_clear_error(&k->error);
  if (!lib.g_variant_is_object_path(path)) return false;
  release(k->collection);
  k->collection = lib.secret_collection_new_for_dbus_path_sync(
      k->service, path, SECRET_COLLECTION_NONE, NULL, &k->error);
  if (lib.g_error_matches(k->error, lib.g_dbus_error_quark(), G_DBUS_ERROR_UNKNOWN_METHOD))
    lib.g_clear_error(&k->error);
  return k->collection;
}

bool coffer_keyring_is_locked(CofferKeyring *k) {
  return lib.secret_collection_get_locked(k->collection);
}

bool coffer_keyring_add(CofferKeyring *k, const char *owner, const char *name, const char *label,
                        const void *text, size_t size) {
  GHashTable *table = attributes(owner, name);
  SecretValue *value = lib.secret_value_new(text, size, "text/plain");
  SecretItem *item = lib.secret_item_create_sync(k->collection, NULL, table, label, value,
                                                 SECRET_ITEM_CREATE_NONE, k->cancellable,
                                                 fresh_error(k));
  bool added = item;
  release(item);
  lib.secret_value_unref(value);
  lib.g_hash_table_unref(table);
  return added;
}

int coffer_keyring_search(CofferKeyring *k, const char *owner, const char *name) {
  GHashTable *table = attributes(owner, name);
  lib.g_list_free_full(k->items, release);
  k->items = lib.secret_collection_search_sync(k->collection, NULL, table, SECRET_SEARCH_ALL, NULL,
                                               fresh_error(k));
  lib.g_hash_table_unref(table);
  return k->error ? -1 : (int)lib.g_list_length(k->items);
}

const char *coffer_keyring_name(CofferKeyring *k, int index) {
  gpointer item = lib.g_list_nth_data(k->items, index);
  GHashTable *table = lib.secret_item_get_attributes(item);
  if (!table) return NULL;
  // The name lies in the table, which now lives as long as the item.
  lib.g_object_set_data_full(item, "coffer", table, (GDestroyNotify)lib.g_hash_table_unref);
  return lib.g_hash_table_lookup(table, "name");
}

bool coffer_keyring_item_is_locked(CofferKeyring *k, int index) {
  return lib.secret_item_get_locked(lib.g_list_nth_data(k->items, index));
}

void coffer_keyring_unlock_items(CofferKeyring *k) {
  lib.secret_service_unlock_sync(k->service, k->items, k->cancellable, NULL, fresh_error(k));
}

void coffer_keyring_give_up(CofferKeyring *k) { lib.g_cancellable_cancel(k->cancellable); }

bool coffer_keyring_has_given_up(CofferKeyring *k) {
  return lib.g_cancellable_is_cancelled(k->cancellable);
}

const void *coffer_keyring_text(CofferKeyring *k, int index, size_t *size) {
  SecretItem *item = lib.g_list_nth_data(k->items, index);
  if (!lib.secret_item_load_secret_sync(item, NULL, fresh_error(k))) return NULL;
  SecretValue *value = lib.secret_item_get_secret(item);
  if (!value) return NULL;
  const char *text = lib.secret_value_get(value, size);
  lib.secret_value_unref(value);  // The item holds it too.
  return text;
}

bool coffer_keyring_delete(CofferKeyring *k, int index) {
  SecretItem *item = lib.g_list_nth_data(k->items, index);
  return lib.secret_item_delete_sync(item, k->cancellable, fresh_error(k));
}
