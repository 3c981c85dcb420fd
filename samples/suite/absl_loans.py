"""The same tests under absltest."""
from absl.testing import absltest

from tests import test_loans


class Fees(test_loans.Fees):
    pass


class Shelves(test_loans.Shelves):
    pass


if __name__ == "__main__":
    absltest.main()
