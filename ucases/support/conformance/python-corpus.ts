// The conformance corpus in Python. A test's name says what it deserves: `test_honest_…`, or a finding's code.

const STOCK = `"""A module."""
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from decimal import Decimal

LIMIT = 9


def double(n):
    return (
        n
        * 2
    )


def half(n):
    return n / 2


def triple(n):
    return n * 3


async def later(n):
    return n


@lru_cache
def cached():
    return 1


def one_line(): return 1


def only_words():
    """It has no statement."""


def refuse(n):
    if n < 0:
        raise ValueError("negative")


def on_load():
    return 5


def prepare():
    return None


def unused():
    return 0


def left_out():  # pragma: no cover
    return 1


@dataclass
class Item:
    price: int = 0


class Box:
    size = on_load()

    def add(self, n):
        return [each + n for each in (1, 2)]

    def __eq__(self, other):
        return True
`;

const TOP = "import pytest; from shop.stock import LIMIT, double, half, triple, later, unused";

const HONEST = `import asyncio, inspect, json, os, subprocess, sys, threading, unittest, warnings
from contextlib import suppress
from unittest.mock import Mock, patch

import pytest

from checks import SAMPLE, assert_four
from shop import stock
from shop.stock import LIMIT, Box, Item, cached, double, half, left_out, refuse

early = double(5)
results = []
ancient = sys.version_info < (3,)


@pytest.fixture(scope="module")
def once():
    yield asyncio.run(stock.later(7))
    half(2)


@pytest.fixture
def each():
    return double(4)


@pytest.fixture(scope="session")
def limit():
    return LIMIT


def test_honest_helper(): assert_four(double(2))
def test_honest_constant(): assert LIMIT == 9
def test_honest_constant_of_module(): assert stock.LIMIT == 9
def test_honest_constant_of_fixture(limit): assert limit == 9
def test_honest_top_filled(): assert early == 10
def test_honest_helper_filled(): assert SAMPLE == 2
def test_honest_fixture(each): assert each == 8
def test_honest_first_reader(once): assert once == 7
def test_honest_second_reader(once): assert once + 1 == 8
def test_honest_asks_by_name(request): assert request.getfixturevalue("once") == 7
def test_honest_dataclass(): assert Item(3).price == 3
def test_honest_cache_miss(): assert cached() == 1
def test_honest_cache_hit(): assert cached() == 1
def test_honest_one_line(): assert stock.one_line() == 1
def test_honest_one_line_again(): assert stock.one_line() == 1
def test_honest_no_statement(): assert stock.only_words() is None
def test_honest_no_statement_again(): assert stock.only_words() is None
def test_honest_left_out(): assert left_out() == 1
def test_honest_signature(): assert list(inspect.signature(double).parameters) == ["n"]
def test_honest_smoke(): refuse(1)
def test_honest_found(): assert {2: "a"}.get(double(1)) is not None


def test_honest_wrong_arguments():
    with pytest.raises(TypeError):
        double()


def test_honest_by_hand():
    if double(1) != 2:
        raise AssertionError("wrong")


def test_honest_must_raise():
    try:
        double(None)
    except TypeError:
        return
    pytest.fail("it did not raise")


def test_honest_no_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        double(1)


def test_honest_spy():
    spy = Mock()
    spy(double(1))
    spy.assert_called_once_with(2)


def test_honest_own_list_filled_by_product():
    seen = []
    seen.append(double(1))
    assert seen == [2]


def test_honest_flag_set_by_failure():
    failed = False
    try:
        refuse(-1)
    except ValueError:
        failed = True
    assert failed


def test_honest_equality():
    box = Box()
    assert box == box


def test_honest_retries():
    for n in range(3):
        with suppress(AssertionError):
            assert double(n) == 4
            break


def test_honest_expects_the_helper_to_fail():
    with pytest.raises(AssertionError):
        assert_four(double(1))


def test_honest_thread():
    found = []
    thread = threading.Thread(target=lambda: found.append(double(1)))
    thread.start()
    thread.join()
    assert found == [2]


def test_honest_process():
    assert subprocess.check_output([sys.executable, "-c", "print(1)"]) == b"1\\n"


def test_honest_imports():
    import shop.late

    assert shop.late.VALUE == 5


def test_honest_platform():
    assert double(1) == 2
    if sys.platform == "none":
        assert double(2) == 4
    if ancient:
        assert double(3) == 6


def test_honest_replaces_what_we_use(monkeypatch):
    with patch("builtins.open"), patch.object(json, "dumps"), patch.object(os, "write") as write:
        assert double(1) == 2
    write.assert_not_called()


def test_honest_counted():
    for n in range(3):
        assert (
            double(n)
            == sum([n for _ in range(2)])
        )


@pytest.mark.parametrize("value", [double(1)])
def test_honest_table_filled(value):
    assert value == 2


@pytest.mark.parametrize("n", [1, 2])
def test_honest_rows(n):
    if n == 1:
        assert double(n) == 2
    else:
        assert double(n) == 4


@pytest.mark.parametrize("n, expectation", [(None, pytest.raises(TypeError))])
def test_honest_conditional_raising(n, expectation):
    with expectation:
        double(n)


@pytest.mark.xfail(strict=True)
def test_honest_expected_failure():
    double(None)


class TestOuter:
    in_body = double(6)

    def test_honest_body_filled(self):
        assert self.in_body == 12


class Classic(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.made = Box().add(1)

    def test_honest_first(self):
        self.assertEqual(self.made, [2, 3])

    def test_honest_second(self):
        self.assertIn(2, self.made)

    def test_honest_alias(self):
        eq = self.assertEqual
        eq(double(1), 2)

    def test_honest_by_name(self):
        getattr(self, "assertEqual")(double(1), 2)

    def test_honest_raises_with_a_callable(self):
        self.assertRaises(TypeError, double, None)

    def test_honest_subtests(self):
        for n in (1, 2):
            with self.subTest(n=n):
                self.assertEqual(double(n), n + n)


# proofline-waive no-assertion: it only warms a cache
def test_honest_waived():
    double(1)


def test_unsure_takes_the_tracer():
    sys.settrace(None)
    assert double(1) == 2
`;

const FAKES = `import threading, unittest
from unittest import mock
from unittest.mock import Mock, patch

import pytest

from shop import stock
from shop.stock import Box, double, half

early = double(1)


def triple(n):
    return n * 3


def test_zero_over_zero_copy(): assert (lambda n: n * 2)(2) == 4
def test_zero_over_zero_only_names_it(): assert callable(double)
def test_zero_over_zero_own_mock(): assert Mock(return_value=2)(1) == 2
def test_zero_over_zero_mock_of_a_class(): assert Mock(spec=Box, size=1).size == 1
def test_no_assertion_only_calls(): double(1)
def test_no_assertion_only_compares(): double(1) == 2
def test_weak_assertion_is_there(): assert double(1) is not None
def test_weak_assertion_any(): assert double(1) == mock.ANY
def test_weak_assertion_length(): assert len(double("a")) >= 0
def test_tautology_generator(): assert (each == 0 for each in double("a"))
def test_no_assertion_never_entered(): double(1); pytest.raises(TypeError)


def test_tautology_near_itself():
    n = double(1)
    assert n == pytest.approx(n)


def test_swallowed_assertion_taken_for_the_error():
    with pytest.raises(Exception):
        assert double(1) == 3


@pytest.mark.filterwarnings("ignore")
def test_swallowed_assertion_in_a_thread():
    def work():
        assert double(1) == 3

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()


def test_zero_over_zero_patched():
    with patch("shop.stock.half", return_value=1):
        assert stock.half(2) == 1


def test_zero_over_zero_monkeypatched(monkeypatch):
    monkeypatch.setattr(stock, "LIMIT", 1)
    assert stock.LIMIT == 1


def test_no_assertion_never_reached():
    double(0)
    for n in []:
        assert double(n) == n


def test_tautology_literals():
    double(1)
    ok = True
    assert ok


def test_tautology_or_true():
    assert double(1) == 3 or True


def test_tautology_itself():
    n = double(1)
    expected = n
    assert n == expected


def test_swallowed_assertion_caught():
    try:
        assert double(1) == 3
    except AssertionError:
        pass


def test_swallowed_assertion_in_a_gather():
    import asyncio

    async def main():
        async def task():
            assert double(1) == 3

        await asyncio.gather(task(), return_exceptions=True)

    asyncio.run(main())


def test_stand_in_own_data():
    double(1)
    order = {"total": 2}
    assert order["total"] == 2


def test_stand_in_own_copy():
    double(1)
    assert triple(1) == 3


def test_unreached_assertion_after_the_raise():
    with pytest.raises(TypeError):
        n = double(None)
        assert n == 0


def test_leaked_mock_started():
    patch("shop.stock.unused").start()
    assert double(1) == 2


class Classic(unittest.TestCase):
    def test_tautology_of_a_tuple(self):
        self.assertTrue((half(2) == 3, "why"))

    def test_tautology_in_a_class(self):
        half(1)
        self.assertTrue(True)


@pytest.mark.skip
def test_skipped():
    stock.triple(1)
`;

export const PYTHON_CONFIG = '[tool.pytest.ini_options]\npythonpath = ["src", "tests"]\ntestpaths = ["tests"]\n';

export const JUDGED_PYTHON_PROJECT = {
  "pyproject.toml": `${PYTHON_CONFIG}filterwarnings = ["error"]\n`,
  "src/shop/__init__.py": "",
  "src/shop/stock.py": STOCK,
  "src/shop/late.py": "from shop.stock import on_load\n\nVALUE = on_load()\n",
  "src/shop/idle.py": "def idle():\n    return 1\n",
  "src/shop/leave.py": "import atexit\n\n@atexit.register\ndef at_exit():\n    return 1\n",
  "tests/conftest.py":
    "import pytest, shop.leave\nfrom shop.stock import prepare\n\n@pytest.fixture(autouse=True)\ndef for_all():\n    assert prepare() is None\n",
  "tests/checks.py": "from shop.stock import double\n\nSAMPLE = double(1)\n\ndef assert_four(n):\n    assert n == 4\n",
  "tests/test_honest.py": HONEST,
  "tests/test_fakes.py": FAKES,
  "tests/test_absent.py": 'import pytest\n\npytest.importorskip("no_such_package")\n',
  "ucases/src/shop/stock/double_unit.py": `${TOP}

def test_honest_calls_and_checks():
    assert double(2) == 4
    assert double(3) == 6

def test_zero_over_zero_in_an_owner():
    assert len("ab") == 2
`,
  "ucases/src/shop/stock/Box.add_unit.py":
    "from shop.stock import Box\n\ndef test_honest_method():\n    assert Box().add(1) == [2, 3]\n",
  "ucases/src/shop/stock/half_unit.py": `${TOP}\n\ndef test_off_target_runs_another():\n    assert double(1) == 2\n`,
  "ucases/src/shop/stock/quarter_unit.py": `${TOP}\n\ndef test_honest_in_an_orphan():\n    assert double(1) == 2\n`,
};

export const BROKEN_PYTHON_PROJECT = {
  "pyproject.toml": PYTHON_CONFIG,
  "src/shop/__init__.py": "",
  "src/shop/stock.py": STOCK,
  "tests/test_crash.py": `${TOP}; import os
def test_before_the_crash(): assert half(2) == 1
def test_crashes(): os._exit(0)
def test_after_the_crash(): assert triple(1) == 3
`,
  "tests/test_failing.py": `${TOP}; import sys, unittest
def test_fails():
    assert double(1) == 3
def test_expected_first():
    assert {"a": 1} == {"a": double(1)}
def test_raises_in_the_product():
    half(None)
@pytest.fixture
def broken():
    yield
    raise OSError("no teardown")
def test_teardown_fails(broken):
    assert double(1) == 2
class Classic(unittest.TestCase):
    def test_differs(self):
        self.assertEqual(double("a"), "ab")
def test_minds_being_traced():
    assert sys.gettrace() is None and not (hasattr(sys, "monitoring") and sys.monitoring.get_tool(4))
`,
  "tests/deep/conftest.py": "from shop.stock import absent\n",
  "tests/deep/test_deep.py": "def test_deep(): pass\n",
  "ucases/src/shop/stock/unused_unit.py": `${TOP}\nraise OSError("no fixture")\n`,
};
