// libwayland-client, and the tables that tell it how the data-control protocols are marshalled.
#ifndef COFFER_WAYLAND_H
#define COFFER_WAYLAND_H

#include <stdlib.h>
#include <wayland-client.h>

/// The interfaces that a client of a data-control protocol makes objects of.
typedef struct {
  const struct wl_interface *_Nonnull manager, *_Nonnull device, *_Nonnull source, *_Nonnull seat;
} CofferDataControl;

/// ext-data-control-v1
extern const CofferDataControl coffer_ext_data_control;
/// wlr-data-control-unstable-v1
extern const CofferDataControl coffer_wlr_data_control;

#endif
