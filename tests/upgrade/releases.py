"""A later release: a copy of the source, changed as a developer would change it."""

import re
import shutil
import subprocess

from tests.support.processes import MANAGE

MIGRATION = """
from django.db import migrations

{functions}

class Migration(migrations.Migration):
    dependencies = {dependencies}
    operations = [{operations}]
"""


class Release:
    def __init__(self, folder):
        self.folder = folder
        for name in ("apps", "company", "static", "templates"):
            shutil.copytree(MANAGE.parent / name, folder / name)
        shutil.copy(MANAGE, folder)

    def on(self, company):
        commands = company.commands.with_(PYTHONPATH=self.folder)
        commands.manage = self.folder / MANAGE.name
        return commands

    def replace(self, pattern, replacement, *places):
        files = [file for place in places for file in self.folder.glob(place)]
        files = [file for file in files if file.parent.name != "migrations"]
        found = [file for file in files if re.search(pattern, file.read_text())]
        assert found, pattern
        for file in found:
            file.write_text(re.sub(pattern, replacement, file.read_text()))

    def append(self, file, code):
        with (self.folder / file).open("a") as source:
            source.write(code)

    def make_migrations(self, company):
        """Says yes to each question about a rename."""
        process = self.on(company).start("makemigrations", stdin=subprocess.PIPE)
        said = process.communicate("y\n" * 9)[0]
        assert process.returncode == 0, said

    def add_migration(self, app, operations, functions="", after=()):
        dependencies = [(label, self._latest(label)) for label in (app, *after)]
        code = MIGRATION.format(
            functions=functions, dependencies=dependencies, operations=operations
        )
        self.migration(app).write_text(code)

    def migration(self, app):
        return self.folder / "apps" / app / "migrations" / "9999_by_hand.py"

    def _latest(self, app):
        return max(file.stem for file in self.migration(app).parent.glob("0*.py"))
