"""Confines this process with Landlock and seccomp, and then becomes the worker.

Run as `python -I -S confine.py READABLE COMMAND...`, where READABLE is a JSON list of folders. The
worker may then read those and the system's libraries, and write only in its working folder. It
cannot open a socket, start a process, signal one, or change a file's mode, owner or times.

It imports nothing of the package, so that it starts in a few milliseconds.
"""

import ctypes
import json
import os
import struct
import sys

_LIBC = ctypes.CDLL(None, use_errno=True)
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER = 1, 2, 4, 8
_TRUNCATING_ABI = 3
_RIGHTS = (1 << 15) - 1  # Every file right up to that version of Landlock.
_SYSTEM = (
    "/usr",
    "/lib",
    "/lib64",
    "/etc/ld.so.cache",
    "/proc/self",
    "/sys/devices/system/cpu",
    "/dev/urandom",
)

# Each system call's number on x86-64 and on AArch64.
_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_CLONE, _CLONE3, _PRLIMIT = (56, 220), 435, (302, 261)
_FORBIDDEN = {
    "socket": (41, 198), "io_uring_setup": (425, 425), "fork": (57, None), "vfork": (58, None),
    "kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131), "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240), "pidfd_send_signal": (424, 424), "ptrace": (101, 117),
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "fchmodat2": (452, 452),
    "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
    "utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "setxattrat": (463, 463),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
    "removexattrat": (466, 466), "unshare": (272, 97), "setpriority": (141, 140),
    "keyctl": (250, 219), "add_key": (248, 217), "shmget": (29, 194), "msgget": (68, 186),
}  # fmt: skip


def available() -> bool:
    """Whether this system has the Landlock that confinement needs."""
    if sys.platform != "linux" or os.uname().machine not in _ARCHITECTURES:
        return False
    return bool(_LIBC.syscall(_CREATE_RULESET, None, 0, 1) >= _TRUNCATING_ABI)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _limit_files(readable: list[str]) -> None:
    ruleset = _checked(_LIBC.syscall(_CREATE_RULESET, struct.pack("Q", _RIGHTS), 8, 0))
    rules = [(path, _EXECUTE | _READ_FILE | _READ_FOLDER) for path in (*readable, *_SYSTEM)]
    for path, rights in [
        *rules,
        (os.devnull, _READ_FILE | _WRITE_FILE),
        (".", _RIGHTS & ~_EXECUTE),
    ]:
        if os.path.exists(path):
            handle = os.open(path, os.O_PATH | os.O_CLOEXEC)
            allowed = rights if os.path.isdir(path) else rights & ~_READ_FOLDER
            _checked(_LIBC.syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, handle), 0))
    _checked(_LIBC.syscall(_RESTRICT_SELF, ruleset, 0))


def _limit_calls() -> None:
    column, architecture = _ARCHITECTURES[os.uname().machine]
    load, equal, at_least, has_bits, answer = 0x20, 0x15, 0x35, 0x45, 0x06
    allow, deny, absent = ((answer, 0, 0, code) for code in (0x7FFF0000, 0x50001, 0x50026))
    program = [(load, 0, 0, 4), (equal, 1, 0, architecture), deny, (load, 0, 0, 0)]
    program += [(at_least, 0, 1, 0x40000000), deny, (equal, 0, 1, _CLONE3), absent]
    for number in filter(None, (numbers[column] for numbers in _FORBIDDEN.values())):
        program += [(equal, 0, 1, number), deny]
    # `clone` may make threads only, and `prlimit` may be about this process only.
    program += [
        (equal, 0, 4, _CLONE[column]),
        (load, 0, 0, 16),
        (has_bits, 0, 1, 0x10000),
        allow,
        deny,
    ]
    program += [(equal, 0, 3, _PRLIMIT[column]), (load, 0, 0, 16), (equal, 1, 0, 0), deny, allow]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in program))
    _checked(_LIBC.prctl(22, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0))


def main() -> None:
    """Confines this process, and then replaces it with the command in its arguments."""
    import resource

    readable, *command = sys.argv[1:]
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**28, 2**28))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _checked(_LIBC.prctl(38, 1, 0, 0, 0))  # No new privileges, and then none of root's either.
    _checked(_LIBC.capset(struct.pack("Ii", 0x20080522, 0), bytes(24)))
    _limit_files(json.loads(readable))
    _limit_calls()
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
