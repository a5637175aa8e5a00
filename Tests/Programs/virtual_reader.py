"""Works libfprint's virtual reader, whose socket exists only while it is claimed.

virtual_reader.py SOCKET send COMMAND            such as "SCAN thumb" or "RETRY 1"
virtual_reader.py SOCKET enroll USER FINGER SKIN  FINGER is fprintd's name; SKIN is what to SCAN
"""

import socket
import subprocess
import sys
import time


def send(path, command):
    with socket.socket(socket.AF_UNIX) as reader:
        deadline = time.monotonic() + 20
        while reader.connect_ex(path):
            if time.monotonic() > deadline:
                sys.exit("Nobody has claimed the reader.")
            time.sleep(0.05)
        reader.sendall(command.encode())
        reader.shutdown(socket.SHUT_WR)
        reader.recv(1)


def enroll(path, user, finger, skin):
    command = ["stdbuf", "-oL", "fprintd-enroll", "-f", finger, user]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as enrolment:
        for line in enrolment.stdout:
            if line.startswith("Enrolling") or "enroll-stage-passed" in line:
                send(path, f"SCAN {skin}")
    if enrolment.returncode:
        sys.exit(f"fprintd-enroll failed: {line}")


if __name__ == "__main__":
    {"send": send, "enroll": enroll}[sys.argv[2]](sys.argv[1], *sys.argv[3:])
