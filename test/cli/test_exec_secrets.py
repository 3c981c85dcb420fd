"""The values of secret variables are in no report of --exec or --tee."""
import subprocess

from exec_support import PASSING, PYTEST, UNITTEST, ExecCase

TOKEN = "xq7Lm2Vb9Rt4Kc8Zp1Hs6Wd3Jf5Ng0Ya7Ue2Oi9Tx4Bv8Mk1Qr6Cz3Ln5Gw0Dh7Sj2Pf9Ey4Au8Ic1Ko6Xm3Vt5Rb0"
PHRASE = "correct horse battery staple, and then some more words that make a runner shorten the whole of it"
FORMATS = ("junit", "csv", "jsonl", "summary", "ids", "deselect", "markdown", "html", "ctrf", "github", "brief")
OUTPUTS = [word for name in FORMATS for word in ("-o", f"{name}:out.{name}")]


class Secrets(ExecCase):
    def assert_no_piece(self, value, size):
        pieces = {value[start:start + size] for start in range(len(value) - size + 1)}
        for name in FORMATS:
            text = (self.folder / f"out.{name}").read_text()
            self.assertEqual([line for line in text.splitlines() if any(piece in line for piece in pieces)], [], name)

    def message_for(self, text, **variables):
        self.environment.update(variables)
        self.write_tests(test_a=f"self.fail({text!r})")
        self.report_on(*UNITTEST)
        return self.named("test_a")["message"]

    def test_whole_and_shortened_in_every_format(self):
        self.write_tests(before="value = os.environ['API_TOKEN']",
                         test_plain="assert value == 'x'", test_equal="self.assertEqual(value, 'x')",
                         test_near="assert value == value[:40] + '?' + value[41:] + 'x' * 9",
                         test_list="self.assertEqual([value], [value + 'x'])", test_in="assert 'y?' in value",
                         test_bytes="assert value.encode() == b''", test_skip="self.skipTest(value)",
                         test_print="print(value); assert 0", test_dict="assert {'key': value} == {}")
        for value, size in ((TOKEN, 6), (PHRASE, 12)):
            self.environment["API_TOKEN"] = value
            for runner in (PYTEST + ["-l"], UNITTEST + ["-b"]):
                for before in ([], ["--no-record"]):
                    with self.subTest(runner, value=value, before=before):
                        self.assertEqual(self.report_on(*runner, before=[*OUTPUTS, *before]), 1)
                        self.assertIn(value, self.shown)
                        self.assert_no_piece(value, size)

    def test_in_an_id_a_property_and_an_earlier_attempt(self):
        self.environment["API_TOKEN"] = TOKEN
        self.write("test_x.py", "import os, pytest\n@pytest.mark.parametrize('value', [os.environ['API_TOKEN']])\n"
                                "def test_a(value, record_property):\n    record_property('used', value)\n"
                                "    raise OSError(value)\n")
        self.report_on(*PYTEST, before=[*OUTPUTS, "--rerun", "1"])
        self.assertEqual(self.named("test_a[***]")["retries"][0]["message"], "***")
        self.assert_no_piece(TOKEN, 6)

    def test_in_the_last_lines_of_a_command_and_in_a_report_that_is_left_behind(self):
        self.environment["API_TOKEN"] = TOKEN
        self.report_on("sh", "-c", "echo bad token $API_TOKEN; exit 1", before=OUTPUTS)
        self.assertEqual(self.report()[0][0]["failure"]["details"], "bad token ***")
        self.assert_no_piece(TOKEN, 6)
        self.write_tests(test_a="self.fail(os.environ['API_TOKEN'])", test_b="hang()")
        process = self.start(*OUTPUTS, "-o", "report.jsonl", "--exec", *UNITTEST)
        self.wait_for_statuses({"test_a": "failed", "test_b": "error"})
        process.kill()
        self.assert_no_piece(TOKEN, 6)

    def test_under_tee_but_not_in_a_plain_conversion(self):
        self.environment["API_TOKEN"] = TOKEN
        log = self.write("log", PASSING.replace("ok", f"skipped '{TOKEN}'").replace("OK", "OK (skipped=1)"))
        for options, message in ((["--tee"], "***"), ([], TOKEN)):
            with log.open() as given:
                self.run_command(*options, "-o", "report.jsonl", stdin=given, stdout=subprocess.DEVNULL)
            self.assertEqual(self.named("test_a")["message"], message)

    def test_a_value_of_several_lines(self):
        key = "-----BEGIN KEY-----\n" + TOKEN[:64] + "\n" + TOKEN[64:] + "\n-----END KEY-----"
        self.environment["SIGNING_KEY"] = key
        self.write_tests(test_a="assert os.environ['SIGNING_KEY'] == 'x'",
                         test_b="self.fail(os.environ['SIGNING_KEY'])")
        self.report_on(*PYTEST, "-vv", before=OUTPUTS)
        self.assert_no_piece(TOKEN, 6)

    def test_which_names_are_secret(self):
        secret = ["GITHUB_TOKEN", "db_password", "PGPASSWORD", "AWS_SECRET_ACCESS_KEY", "SENTRY_DSN", "KEY2"]
        plain = ["TOKENIZERS_PARALLELISM", "KEYBOARD", "SSH_AUTH_SOCK", "TOKEN_FILE", "MONKEY", "OLDPWD"]
        values = {name: f"value-{letter}" for name, letter in zip(secret + plain, "abcdefghijkl")}
        self.assertEqual(self.message_for(" ".join(values.values()), **values).split(),
                         ["***"] * len(secret) + [values[name] for name in plain])

    def test_a_short_or_common_value_mangles_nothing(self):
        self.environment.update(A_TOKEN="test", B_PASSWORD="postgres", C_KEY="1")
        self.write_tests("test_postgres.py", test_postgres="self.fail('test 1 of postgresql as postgres')")
        self.report_on(*UNITTEST)
        test = self.named("test_postgres")
        self.assertEqual((test["id"], test["message"]),
                         ("test_postgres.T.test_postgres", "test 1 of postgresql as ***"))
