// sd-bus, loaded on first use. Linking libsystemd would slow every start, and would keep Coffer
// from running where it is not installed.
#ifndef COFFER_SD_BUS_H
#define COFFER_SD_BUS_H

#include <systemd/sd-bus.h>

#define COFFER_SD_BUS_FUNCTIONS(F) \
  F(new) F(set_address) F(set_bus_client) F(start) F(is_ready) F(close_unref) F(call) F(process) \
  F(wait) F(error_free) F(message_new_method_call) F(message_append_basic) F(message_unref) \
  F(message_is_signal) F(message_get_sender) F(message_get_path) F(message_get_interface) \
  F(message_get_member) F(message_peek_type) F(message_read_basic) F(message_skip) \
  F(message_enter_container) F(message_exit_container)

/// Each function, by its name after `sd_bus_`.
typedef struct {
#define COFFER_SD_BUS_FIELD(name) __typeof__(sd_bus_##name) *name;
  COFFER_SD_BUS_FUNCTIONS(COFFER_SD_BUS_FIELD)
} CofferSDBus;

/// NULL if libsystemd is not installed.
const CofferSDBus *coffer_sd_bus(void);

#endif
