import CofferDevice

/// The helper's systemd units.
enum Units {
  static let socket = """
    [Unit]
    Description=Coffer fingerprint helper's socket

    [Socket]
    ListenStream=\(DeviceSettings.defaultFingerprintSocket)
    SocketMode=0666
    RemoveOnStop=yes

    [Install]
    WantedBy=sockets.target

    """

  /// It is root so that it may read fprintd's files and name a user to it, and needs no capability
  /// for either. `PrivateUsers` is left out, because it would hide who is calling.
  static let service = """
    [Unit]
    Description=Coffer fingerprint helper
    Requires=coffer-fingerprint.socket
    After=coffer-fingerprint.socket

    [Service]
    ExecStart=/\(Installation.program) serve
    StateDirectory=coffer-fingerprint
    StateDirectoryMode=0700
    UMask=0077
    LimitCORE=0
    CapabilityBoundingSet=
    NoNewPrivileges=yes
    ProtectSystem=strict
    ProtectHome=yes
    ProtectProc=invisible
    ProtectClock=yes
    ProtectControlGroups=yes
    ProtectHostname=yes
    ProtectKernelLogs=yes
    ProtectKernelModules=yes
    ProtectKernelTunables=yes
    PrivateDevices=yes
    PrivateIPC=yes
    PrivateNetwork=yes
    PrivateTmp=yes
    IPAddressDeny=any
    RestrictAddressFamilies=AF_UNIX
    RestrictNamespaces=yes
    RestrictRealtime=yes
    RestrictSUIDSGID=yes
    LockPersonality=yes
    MemoryDenyWriteExecute=yes
    SystemCallArchitectures=native
    SystemCallFilter=@system-service
    SystemCallFilter=~@privileged
    SystemCallErrorNumber=EPERM

    """
}
