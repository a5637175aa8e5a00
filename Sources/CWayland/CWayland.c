#include "CWayland.h"

#define TYPES(...) (const struct wl_interface *[]){__VA_ARGS__}
#define MESSAGES(...) \
  sizeof (struct wl_message[]){__VA_ARGS__} / sizeof(struct wl_message), \
      (const struct wl_message[]){__VA_ARGS__}
#define INTERFACE(prefix, role, ...) \
  static const struct wl_interface prefix##_##role = {#prefix "_data_control_" #role "_v1", 1, \
                                                      __VA_ARGS__}

// The two protocols differ only in name. A message's place in its list is its opcode, so a list
// may stop after the last request in use, but must have every event.
#define DATA_CONTROL(prefix, name) \
  INTERFACE(prefix, offer, 0, NULL, MESSAGES({"offer", "s", TYPES(NULL)})); \
  INTERFACE(prefix, source, MESSAGES({"offer", "s", TYPES(NULL)}, {"destroy", "", NULL}), \
            MESSAGES({"send", "sh", TYPES(NULL, NULL)}, {"cancelled", "", NULL})); \
  INTERFACE(prefix, device, MESSAGES({"set_selection", "?o", TYPES(&prefix##_source)}), \
            MESSAGES({"data_offer", "n", TYPES(&prefix##_offer)}, \
                     {"selection", "?o", TYPES(&prefix##_offer)}, {"finished", "", NULL}, \
                     {"primary_selection", "?o", TYPES(&prefix##_offer)})); \
  INTERFACE(prefix, manager, \
            MESSAGES({"create_data_source", "n", TYPES(&prefix##_source)}, \
                     {"get_data_device", "no", TYPES(&prefix##_device, &wl_seat_interface)}), \
            0, NULL); \
  const CofferDataControl name = {&prefix##_manager, &prefix##_device, &prefix##_source, \
                                  &wl_seat_interface}

DATA_CONTROL(ext, coffer_ext_data_control);
DATA_CONTROL(zwlr, coffer_wlr_data_control);
