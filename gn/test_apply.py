"""gn/apply, on a stand-in tree that holds only the lines which the patches expect."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
PATCHES = sorted((PROJECT / "chromium_patches").glob("*.patch"))
HOOKS = ["blink_ace/renderer/ace_hooks.h", "blink_ace/renderer/ace_dirt.h"]


class ApplyTest(unittest.TestCase):
    def setUp(self):
        self.tree = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("chrome/VERSION", "MAJOR=151\nMINOR=0\nBUILD=1\nPATCH=2\n")
        for patch in PATCHES:
            for diff in patch.read_text().split("\n+++ b/")[1:]:
                name, *lines = diff.split("\n--- a/")[0].splitlines()
                old = ("other" if line[0] == "@" else line[1:] for line in lines if line[0] != "+")
                self.write(name, "\n".join(old) + "\nother\n")

    def write(self, name, text):
        (self.tree / name).parent.mkdir(parents=True, exist_ok=True)
        (self.tree / name).write_text(text)

    def apply(self):
        command = [PROJECT / "gn/apply", self.tree]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def state(self):
        files = (path for path in self.tree.rglob("*") if path.is_file())
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}

    def test_a_second_run_writes_nothing(self):
        self.assertEqual(self.apply().returncode, 0)
        before = self.state()
        self.assertIn(b"AceHoldsDialogs", b"".join(content for content, _ in before.values()))
        self.assertEqual(self.apply().returncode, 0)
        self.assertEqual(self.state(), before)

    def test_a_patch_for_one_version_is_left_out_of_another(self):
        mended = self.tree / "content/browser/devtools/devtools_url_loader_interceptor.cc"
        for major, is_applied in (151, False), (150, True), (156, False):
            self.write("chrome/VERSION", f"MAJOR={major}\nMINOR=0\nBUILD=1\nPATCH=2\n")
            self.assertEqual(self.apply().returncode, 0)
            self.assertEqual("Detach()" in mended.read_text(), is_applied)

    def test_an_older_patch_and_source_are_taken_out(self):
        self.apply()
        hooked = self.tree / "content/browser/devtools/protocol/page_handler.cc"
        wanted = hooked.read_text()
        for path in hooked, self.tree / "ace/applied/dialogs.patch":
            path.write_text(path.read_text().replace("AceWillNavigate", "AceOlderName"))
        self.write("ace/blink_ace/browser/older.cc", "")
        self.assertEqual(self.apply().returncode, 0)
        self.assertEqual(hooked.read_text(), wanted)
        self.assertFalse((self.tree / "ace/blink_ace/browser/older.cc").exists())

    def test_a_patch_that_does_not_apply_is_named_and_changes_nothing(self):
        self.write("third_party/blink/renderer/core/html/forms/file_input_type.cc", "rewritten\n")
        before = self.state()
        result = self.apply()
        self.assertEqual(result.returncode, 1)
        for expected in "file-chooser.patch", "150.0.7871.100", "151.0.1.2":
            self.assertIn(expected, result.stderr)
        self.assertEqual(self.state(), before)


class ProjectTest(unittest.TestCase):
    def test_gn_lists_every_source(self):
        listed = re.findall(r'"//ace/(\S+\.\w+)"', (PROJECT / "gn/sources.gni").read_text())
        patterns = "blink_ace/renderer/*", "blink_ace/browser/*", "rust_core/**/src/**/*.rs"
        found = [path for pattern in patterns for path in PROJECT.glob(pattern)]
        self.assertCountEqual([PROJECT / name for name in listed + HOOKS], found)

    def test_the_hooks_change_fewer_than_130_lines(self):
        text = "".join(patch.read_text() for patch in PATCHES)
        self.assertIn(len(re.findall(r"^[+-](?![+-]{2} )", text, re.MULTILINE)), range(1, 130))
