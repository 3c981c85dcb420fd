"""The README, the manual, the help and the completions say what the command does."""
import os
import re
import shutil
import subprocess
import sys
import zipfile

from support import BINARY, ROOT, SAMPLES, FolderCase, testglean

README = (ROOT / "README.md").read_text()


def readme_blocks(language):
    return re.findall(f"```{language}\n(.*?)```", README, re.S)


def manual_examples(page):
    """The literal blocks that run testglean, other than on other hosts or in a transcript."""
    blocks = re.findall(r"^\.Bd -literal.*?\n(.*?)^\.Ed", (ROOT / "man" / page).read_text(), re.M | re.S)
    return [block.replace("\\e", "\\") for block in blocks
            if "testglean " in block and "--sshlogin" not in block and not block.startswith("$ ")]


class Examples(FolderCase):
    def setUp(self):
        super().setUp()
        self.write("bin/python3", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n').chmod(0o755)
        self.write("bin/pytest", '#!/bin/sh\nexec python3 -m pytest "$@"\n').chmod(0o755)
        (self.folder / "bin/testglean").symlink_to(BINARY)
        self.environment = {**os.environ, "PATH": f"{self.folder}/bin:{os.environ['PATH']}"}
        shutil.copytree(SAMPLES / "suite", self.folder, dirs_exist_ok=True)
        shutil.copytree(SAMPLES / "change/nightly", self.folder / "logs")
        for name in ("pytest.log", "change/after/pytest.log"):
            self.write(f"samples/{name}", (SAMPLES / name).read_text())
        log = (SAMPLES / "pytest.log").read_text()
        for name in ("ci.log", "old.log", "accepted.log", "windows.log"):
            self.write(name, log)
        for name in ("linux.xml", "junit.xml", "mac.jsonl", "known.jsonl"):
            self.write(name, (SAMPLES / f"pytest.{name.split('.')[1]}").read_text())
        self.write("hosts.log", "".join(f"<one> {line}" for line in log.splitlines(True)))
        with zipfile.ZipFile(self.folder / "logs.zip", "w") as archive:
            archive.writestr("0_unit.txt", log)

    def run_example(self, script):
        return subprocess.run(["sh", "-ec", script], cwd=self.folder, env=self.environment,
                              capture_output=True, text=True)

    def test_the_readme_shows_a_real_summary(self):
        [transcript] = readme_blocks("console")
        command, shown = transcript[len("$ "):].split("\n", 1)
        self.assertEqual(self.run_example(command).stdout, shown)

    def test_the_readme_shows_what_the_python_module_returns(self):
        [transcript] = readme_blocks("pycon")
        self.write("transcript.txt", transcript)
        self.environment["PYTHONPATH"] = str(ROOT / "src/python")
        done = self.run_example("python3 -m doctest transcript.txt")
        self.assertEqual((done.returncode, done.stdout), (0, ""))

    def test_the_readme_and_the_changelog_are_of_this_version(self):
        version = testglean("--version").stdout.split()[1]
        self.assertEqual(re.findall(r"testglean@v(\S+)", README), [version])
        self.assertEqual(re.search(r"(?m)^## (.*)", (ROOT / "CHANGELOG.md").read_text())[1], version)

    def test_the_readme_links_every_page_of_the_manual_and_nothing_missing(self):
        links = {ROOT / path for path in re.findall(r"\]\(([^)#]+)", README)}
        self.assertEqual(set(ROOT.glob("man/*")) - links, set())
        self.assertEqual([link for link in links if not link.exists()], [])

    def test_every_example_runs(self):
        examples = "".join(readme_blocks("sh")).splitlines()
        examples += manual_examples("testglean.1") + manual_examples("testglean-compare.7")
        self.assertGreater(len(examples), 12)
        for example in examples:
            with self.subTest(example):
                done = self.run_example(example)
                # The sample suite has failures, for which xargs ends with 123.
                status = 123 if "xargs -0r pytest" in example else 1 if "--exec" in example else 0
                self.assertEqual(done.returncode, status, done.stderr)
                self.assertNotIn("error:", "".join(re.findall("^testglean: .*", done.stderr, re.M)))


class Options(FolderCase):
    def test_every_option_is_in_the_help_the_manual_and_the_completions(self):
        options = set(re.findall(r'\{"([a-z-]+)", \w+_argument', (ROOT / "src/cli/arguments.c").read_text()))
        self.assertGreater(len(options), 20)
        texts = {"help": (testglean("--help").stdout, "--"), "man": ((ROOT / "man/testglean.1").read_text(), "Fl -")}
        for shell, lead in (("bash", "--"), ("zsh", "--"), ("fish", "-l ")):
            texts[shell] = ((ROOT / f"src/package/completion.{shell}").read_text(), lead)
        for name, (text, lead) in texts.items():
            self.assertEqual(set(re.findall(lead + "([a-z][a-z-]*[a-z])", text)) & options, options, name)
