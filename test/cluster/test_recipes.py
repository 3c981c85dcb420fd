"""The recipes of testglean-cluster(7) as printed, with workers and an sshd of the test's own on loopback."""
import logging
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections import Counter

from distributed import LocalCluster
from support import BINARY, ROOT, SAMPLES, FolderCase, records, testglean

LOOPBACK = "127.0.0.1"
DASK, PARALLEL = (block.replace("\\e", "\\") for block in re.findall(
    r"^\.Bd -literal.*?\n(.*?)^\.Ed", (ROOT / "man/testglean-cluster.7").read_text(), re.M | re.S))


class NightlyLogs(FolderCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES / "change/nightly", self.folder / "logs")
        self.logs = sorted((self.folder / "logs").iterdir())


class Dask(NightlyLogs):
    def test_workers_count_what_one_command_does_and_name_a_bad_log(self):
        _, failed = records(testglean("-f", "jsonl", "--status", "failed,error", *self.logs).stdout)
        expected = Counter(test["id"] for test in failed)
        self.assertGreater(max(expected.values()), 1)
        empty = self.write("empty.log", "nothing ran\n")
        with LocalCluster(n_workers=2, threads_per_worker=1, host=LOOPBACK, dashboard_address=f"{LOOPBACK}:0",
                          worker_dashboard_address=f"{LOOPBACK}:0", local_directory=self.folder / "dask",
                          silence_logs=logging.ERROR) as cluster:
            done = subprocess.run([sys.executable, "-c", DASK, cluster.scheduler_address, empty, *self.logs],
                                  capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn(testglean(empty).stderr, done.stderr)
        counts = [line.split(" ", 1) for line in done.stdout.splitlines()]
        self.assertEqual({test: int(count) for count, test in counts}, expected)


class Parallel(NightlyLogs):
    def start_sshd(self):
        """Start an sshd that lets in the test's key alone, and return its port."""
        for key in ("host_key", "user_key"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.folder / key], check=True)
        with socket.create_server((LOOPBACK, 0)) as free:
            port = free.getsockname()[1]
        config = self.write("sshd_config", f"""
            ListenAddress {LOOPBACK}:{port}
            HostKey {self.folder}/host_key
            AuthorizedKeysFile {self.folder}/user_key.pub
            AuthenticationMethods publickey
            PidFile {self.folder}/sshd.pid
            StrictModes no
            AcceptEnv HOST_HOME
            ForceCommand cd "$HOST_HOME" && HOME=$PWD PATH=$PWD/bin:$PATH && eval "$SSH_ORIGINAL_COMMAND"
        """)
        if os.geteuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)
        log = self.folder / "sshd.log"
        sshd = subprocess.Popen(["/usr/sbin/sshd", "-D", "-f", config, "-E", log])
        self.addCleanup(sshd.wait)
        self.addCleanup(sshd.terminate)
        deadline = time.monotonic() + 60
        # It writes this file once it is listening.
        while not (self.folder / "sshd.pid").exists():
            if sshd.poll() is not None or time.monotonic() > deadline:
                self.fail(f"sshd did not start: {log.read_text()}")
            time.sleep(0.05)
        return port

    def test_two_hosts_give_the_history_that_one_command_does(self):
        port = self.start_sshd()
        known_hosts = self.write("known_hosts", f"[{LOOPBACK}]:{port} {(self.folder / 'host_key.pub').read_text()}")
        # Each host is a home folder of its own, with a testglean that notes the logs it is given.
        homes = [self.folder / "host1", self.folder / "host2"]
        for home in homes:
            script = f'#!/bin/sh\necho "$@" >>{home}/calls\nexec {BINARY} "$@"\n'
            self.write(home / "bin/testglean", script).chmod(0o755)
        hosts = "".join(f"Host {home.name}\nSetEnv HOST_HOME={home}\n" for home in homes)
        config = self.write("ssh_config", f"""{hosts}
            Host *
            HostName {LOOPBACK}
            Port {port}
            IdentityFile {self.folder}/user_key
            IdentitiesOnly yes
            IdentityAgent none
            UserKnownHostsFile {known_hosts}
            BatchMode yes
        """)
        environment = {**os.environ, "PARALLEL_SSH": f"ssh -F {config}", "HOME": str(self.folder)}
        done = subprocess.run(["bash", "-o", "pipefail", "-c", PARALLEL], cwd=self.folder, env=environment,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(done.stdout, testglean("history", "logs", cwd=self.folder).stdout)
        sent = [word for home in homes for word in (home / "calls").read_text().split() if word.startswith("logs/")]
        self.assertEqual(sorted(sent), [f"logs/{log.name}" for log in self.logs])
        self.assertEqual([copy for home in homes for copy in home.rglob("*.log")], [])
