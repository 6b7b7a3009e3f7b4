"""The product's settings, in a temporary home. A developer's own company is never touched."""

import os
import tempfile

for name in [n for n in os.environ if n.startswith(("DATABASE_", "MISSION_CONTROL_PUBLIC"))]:
    del os.environ[name]
if "TEST_HOME" not in os.environ:
    os.environ["TEST_HOME"] = tempfile.mkdtemp(prefix="mission-control-tests-", dir="/tmp")
os.environ["MISSION_CONTROL_HOME"] = os.environ["TEST_HOME"]

from company.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
