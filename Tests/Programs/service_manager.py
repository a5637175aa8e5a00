"""Stands in for systemd on a private system bus, so that a real logind can run there.

service_manager.py FILE

Every job succeeds at once and does nothing. In place of sleeping, it adds a line to FILE.
"""

import itertools
import sys

import dbus
import dbus.service
from dbus.mainloop.glib import DBusGMainLoop
from gi.repository import GLib

NAME = "org.freedesktop.systemd1"
MANAGER = f"{NAME}.Manager"
PATH = "/org/freedesktop/systemd1"


class Manager(dbus.service.FallbackObject):
    jobs = itertools.count(1)

    def job(self, unit):
        number = next(self.jobs)
        path = f"{PATH}/job/{number}"
        GLib.idle_add(self.JobRemoved, number, path, unit, "done")
        return path

    @dbus.service.signal(MANAGER, "uoss")
    def JobRemoved(self, number, path, unit, result):
        pass

    @dbus.service.method(MANAGER, "ss", "o")
    def StartUnit(self, unit, mode):
        if unit == "suspend.target":
            with open(sys.argv[1], "a") as log:
                log.write("slept\n")
        return self.job(unit)

    @dbus.service.method(MANAGER, "ssa(sv)a(sa(sv))", "o")
    def StartTransientUnit(self, unit, mode, properties, others):
        return self.job(unit)

    @dbus.service.method(dbus.PROPERTIES_IFACE, "ss", "v")
    def Get(self, interface, name):
        return {"LoadState": "loaded", "ActiveState": "active"}[name]


if __name__ == "__main__":
    DBusGMainLoop(set_as_default=True)
    bus = dbus.SystemBus()
    manager = Manager(bus, PATH)
    bus.request_name(NAME)
    GLib.MainLoop().run()
