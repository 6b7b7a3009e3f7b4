"""The product's settings, in a temporary home. A developer's own company is never touched."""

import os
import shutil
import tempfile
from pathlib import Path

for name in [n for n in os.environ if n.startswith(("DATABASE_", "MISSION_CONTROL_PUBLIC"))]:
    del os.environ[name]
if "TEST_HOME" not in os.environ:
    # Each test copies a database of some thousand files, which is quicker in memory. But a
    # PostgreSQL that had to be installed into the home might not be allowed to run there.
    _memory = os.statvfs("/dev/shm") if Path("/dev/shm").is_dir() else None
    _fits = _memory and _memory.f_bavail * _memory.f_frsize > 2**32 and shutil.which("psql")
    _place = "/dev/shm" if _fits else "/tmp"
    os.environ["TEST_HOME"] = tempfile.mkdtemp(prefix="mission-control-tests-", dir=_place)
# Hundreds of processes start, and each would otherwise compile the product again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["MISSION_CONTROL_HOME"] = os.environ["TEST_HOME"]

from company.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
