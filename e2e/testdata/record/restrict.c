// restrict WHAT COMMAND...: run a command as an ordinary user, under a seccomp filter like a container's.
// The filter refuses perf_event_open if WHAT holds "perf", and ptrace if it holds "ptrace".
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REFUSE(call, name)                                                      \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, strstr(argv[1], name) ? call : -1, 0, 1), \
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM)

int main(int argc, char **argv) {
  const int nobody = 65534;
  if (argc < 3)
    return 2;
  struct sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      REFUSE(SYS_perf_event_open, "perf"),
      REFUSE(SYS_ptrace, "ptrace"),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
  if (!(getuid() == 0 && (setgid(nobody) || setuid(nobody))) && !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
      !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
    execvp(argv[2], argv + 2);
  perror("restrict");
  return 2;
}
