#define _GNU_SOURCE
#include "CSystem.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

int coffer_peer_process(int socket) {
  struct ucred peer;
  socklen_t size = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.pid : -1;
}

typedef union {
  struct cmsghdr header;
  char bytes[CMSG_SPACE(sizeof(int))];
} Control;

static struct msghdr message_of(struct iovec *byte, Control *control) {
  memset(control, 0, sizeof *control);
  // Without the padding there is room for just one descriptor, and the kernel closes any others.
  return (struct msghdr){
      .msg_iov = byte, .msg_iovlen = 1, .msg_control = control, .msg_controllen = CMSG_LEN(sizeof(int))};
}

int coffer_send_descriptor(int socket, int descriptor) {
  Control control;
  struct iovec byte = {&(char){0}, 1};
  struct msghdr message = message_of(&byte, &control);
  control.header.cmsg_len = CMSG_LEN(sizeof(int));
  control.header.cmsg_level = SOL_SOCKET;
  control.header.cmsg_type = SCM_RIGHTS;
  memcpy(CMSG_DATA(&control.header), &descriptor, sizeof descriptor);
  return (int)sendmsg(socket, &message, MSG_NOSIGNAL);
}

int coffer_receive_descriptor(int socket) {
  Control control;
  struct iovec byte = {&(char){0}, 1};
  struct msghdr message = message_of(&byte, &control);
  if (recvmsg(socket, &message, MSG_CMSG_CLOEXEC) < 0) return -1;
  if (control.header.cmsg_type != SCM_RIGHTS || control.header.cmsg_len != CMSG_LEN(sizeof(int))) {
    errno = EBADMSG;
    return -1;
  }
  int descriptor;
  memcpy(&descriptor, CMSG_DATA(&control.header), sizeof descriptor);
  return descriptor;
}
