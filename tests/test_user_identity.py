"""When users' code counts as the same, and that it arrives whole in another process."""

import os
import pickle
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_selection import RFE, SelectKBest
from sklearn.tree import DecisionTreeClassifier

from rsreduce import InputError, ReductSelector, measure, reduce
from rsreduce.algorithms.user.algorithm import find_algorithm
from rsreduce.algorithms.user.given import GivenCode
from rsreduce.algorithms.user.libraries import DifferentCodeError
from rsreduce.algorithms.user.named import NamedCode
from rsreduce.algorithms.user.parameters import built, identity_of, shown, with_code_found
from rsreduce.experiment.classifiers import classifier_named

# In each, `it` is the object, and @@ is a number that it computes with.
CELLS = {
    "lambda": "it = lambda X, y: [@@]",
    "global": "K = @@\ndef it(X, y):\n    return [K for _ in y]",
    "helper": "def helper(n):\n    return helper(n - 1) if n else @@\nit = lambda X, y: [helper(2)]",
    "closure": "def make(k):\n    return lambda X, y: [k]\nit = make(@@)",
    "default": "def it(X, y, *, k=@@):\n    return [k]",
    "partial": "from functools import partial\nit = partial(lambda X, y, k: [k], k=@@)",
    "array": "import numpy as np\nW = np.zeros(5000)\nW[2500] = @@\nit = lambda X, y: [np.argmax(W)]",
    "frame": "import pandas as pd\nT = pd.DataFrame({'a': [@@], 'b': ['x']})\nit = lambda X, y: T.a",
    "set": "S = {'a', 'b', 'c', 'd', '@@'}\nit = lambda X, y: [len(S), y in {'p', 'q', 'r'}]",
    "generator of numbers": "import numpy as np\nR = np.random.default_rng(@@)\nit = lambda X, y: R.integers(3)",
    "handler": "def it(X, y):\n    try:\n        return X[9]\n    except IndexError:\n        return [@@]",
    "cached": "import functools\n@functools.cache\ndef k():\n    return @@\nit = lambda X, y: [k()]",
    "recursive and cached": "import functools\n@functools.cache\ndef k(n):\n    return k(n - 1) if n else @@\n"
    "it = lambda X, y: [k(2)]",
    "cached property": "import functools\nclass A:\n    @functools.cached_property\n    def k(self):\n"
    "        return @@\nit = lambda X, y: [A().k]",
    "numba": "import numba\nK = @@\n@numba.njit\ndef k():\n    return K\nit = lambda X, y: [k()]",
    "measure": "from rsreduce import measure\n@measure\ndef it(g):\n    return g.own_count.sum(axis=1) ** @@",
    "measure's option": "from rsreduce import measure\nit = measure(row_power=@@)(lambda g: g.own_count.sum(axis=1))",
    "method": "class A:\n    @property\n    def k(self):\n        return @@\n    def f(self, X, y):\n"
    "        return [self.k]\nit = A().f",
    "dataclass": "import dataclasses\n@dataclasses.dataclass\nclass A:\n    k: int\n    def __call__(self, X, y):\n"
    "        return [self.k]\nit = A(@@)",
    "selector class": "from sklearn.feature_selection import SelectKBest\nclass it(SelectKBest):\n"
    "    def fit(self, X, y):\n        return super().fit(X ** @@, y)",
    "selector": "from sklearn.feature_selection import RFE\nfrom sklearn.svm import LinearSVC\n"
    "it = RFE(LinearSVC(C=@@))",
}


def defined(*cells):
    namespace = {"__name__": "__main__"}
    for cell in cells:
        exec(cell, namespace)
    return namespace["it"]


def identity(*cells):
    return find_algorithm(defined(*cells)).identity()


@pytest.mark.parametrize("kind", CELLS)
def test_an_object_is_known_by_what_it_computes_with(kind):
    one, other = (CELLS[kind].replace("@@", number) for number in "12")
    assert identity(one) == identity("# A comment.\n\n" + one.replace("\n", "\n# More.\n")) != identity(other)
    assert pickle.loads(pickle.dumps(find_algorithm(defined(one)))).code.load()


def test_an_object_is_the_same_in_another_process():
    program = "from test_user_identity import *; print([identity(cell.replace('@@', '1')) for cell in CELLS.values()])"
    environment = os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed.strip() == str([identity(cell.replace("@@", "1")) for cell in CELLS.values()])


def test_neither_docstrings_nor_cells_nor_use_change_an_identity():
    cells = "import numpy as np", "def it(X, y):\n    return [np.argmax(X) if y else np.argmin(X)]"
    assert identity(*cells) == identity("\n".join(cells).replace(":\n", ':\n    """Best."""\n'))
    used = defined(CELLS["selector class"].replace("@@", "1"))
    before = GivenCode(used).identity()
    reduce(np.random.RandomState(0).rand(20, 12), np.arange(20) % 2, used)
    assert GivenCode(used).identity() == before


@pytest.mark.parametrize("cell", ["it = lambda X, y: globals()['K']", "it = lambda X, y: eval('K')", None])
def test_what_cannot_be_looked_into_is_never_the_same(cell, caplog):
    function = defined(cell) if cell else partial(lambda X, y, lock: [0], lock=threading.Lock())
    assert GivenCode(function).identity() != GivenCode(function).identity()
    assert GivenCode(function).why_it_cannot_travel()
    assert "never reused" in caplog.text


def test_an_object_that_names_a_file_is_never_the_same():
    selector = ReductSelector("mine.py:reduce")
    assert GivenCode(selector).identity() != GivenCode(selector).identity()


def test_a_module_of_the_users_counts_and_travels_as_it_was_imported(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_tools.py").write_text("K = 1\ndef k():\n    return K\n")
    function = defined("import my_tools\nit = lambda X, y: [my_tools.k()]")
    code = GivenCode(function)
    sent = pickle.dumps(code)
    sys.modules["my_tools"].K = 2
    assert GivenCode(function).identity() != code.identity()
    del sys.modules["my_tools"]
    (tmp_path / "my_tools.py").unlink()
    assert pickle.loads(sent).load()(None, None) == [1]


FILES = {
    "mine.py": "import sys\nsys.path.append(FAR)\nimport far_away\nfrom near import A\nfrom plain.deep import B\n"
    "def part():\n    return 1\ndef pick(X, y):\n    return [A, B, part(), far_away.C]\n",
    "near.py": "A = 1\n",
    "plain/deep.py": "B = 1\n",
    "far/far_away.py": "import farther\nC = 1\n",
    "far/farther.py": "D = 1\n",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name in ("far_away", "farther"):
        sys.modules.pop(name, None)
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text.replace("FAR", "__file__[:-7] + 'far'"))
    return tmp_path


@pytest.mark.parametrize("edited", FILES)
def test_a_file_is_known_by_its_code_and_all_that_it_imports(folder, edited):
    file, before = folder / edited, NamedCode("mine.py:pick", folder).identity()
    file.write_text(f'"""About."""\n# A comment.\n\n{file.read_text()}# Another.\n')
    assert NamedCode("mine.py:pick", folder).identity() == before
    file.write_text(file.read_text().replace(" 1\n", " 2\n"))
    assert NamedCode("mine.py:pick", folder).identity() != before


@pytest.mark.parametrize(
    ("added", "counts"),
    [
        ("def second(X, y):\n    return [0]\n", False),
        ("@parts.recipe\ndef second(k=3):\n    return k\n", False),
        ("@parts.measure(per_row=True)\ndef second(granules):\n    return 0\n", False),
        ("def second():\n    return 0\nif __name__ == '__main__':\n    second()\n", False),
        ("if __name__ == '__main__':\n    pass\nelse:\n    A = 2\n", True),
        ("@print\ndef second():\n    return 0\n", True),
    ],
)
def test_what_is_added_to_a_file_counts_only_if_it_can_change_the_algorithm(folder, added, counts):
    file = folder / "mine.py"
    file.write_text(f"from rsreduce import parts\n{file.read_text()}")
    before = NamedCode("mine.py:pick", folder).identity()
    file.write_text(file.read_text() + added)
    assert (NamedCode("mine.py:pick", folder).identity() != before) == counts


def test_a_worker_refuses_code_whose_library_differs(folder):
    sent = pickle.dumps(NamedCode("mine.py:pick", folder))
    (folder / "far/far_away.py").write_text("C = 2\n")
    with pytest.raises(DifferentCodeError, match="imports far_away"):
        pickle.loads(sent).load()


def test_two_folders_may_each_have_a_module_of_one_name(tmp_path):
    for name in "12":
        (tmp_path / name).mkdir()
        (tmp_path / name / "utilities.py").write_text(f"K = {name}\n")
        (tmp_path / name / "m.py").write_text("def k():\n    import utilities\n    return utilities.K\n")
    assert [NamedCode(f"{name}/m.py:k", tmp_path).load()() for name in "121"] == [1, 2, 1]


@pytest.mark.parametrize(
    "params",
    [
        {"score_func": "my code/sc.py:score"},
        {"steps": [["first", {"name": "sklearn.feature_selection:SelectKBest", "score_func": "my code/sc.py:score"}]]},
        {"weights": {0: "my code/sc.py:score"}},
    ],
)
def test_code_in_a_parameter_is_found_from_the_configs_folder(tmp_path, params):
    (tmp_path / "my code").mkdir()
    identities = []
    for power in (1, 2):
        (tmp_path / "my code/sc.py").write_text(f"def score(X, y):\n    return X.var(axis=0) ** {power}\n")
        found = with_code_found(params, tmp_path)
        identities.append(identity_of(found))
    assert identities[0] != identities[1]
    assert shown(found) == params
    assert "<function score" in repr(built(found))


@pytest.mark.parametrize("name", ["knn", "sklearn.neighbors:KNeighborsClassifier"])
def test_code_in_a_classifiers_parameter_is_in_its_key(tmp_path, name):
    keys = set()
    for power in (1, 2):
        (tmp_path / "w.py").write_text(f"def weights(distances):\n    return distances ** {power}\n")
        keys.add(classifier_named(name, None, {"weights": "w.py:weights"}, tmp_path).key)
    assert len(keys) == 2


def test_estimators_that_are_given_stay_as_they_were(real):
    tree = DecisionTreeClassifier()
    selector = SelectKBest(k=5)
    assert len(reduce(*real("wine"), selector, k=2).names) == 2
    assert len(reduce(*real("wine"), RFE, estimator=tree, n_features_to_select=3).names) == 3
    assert (selector.k, hasattr(selector, "scores_"), tree.random_state) == (5, False, None)


def test_a_selector_with_a_users_measure_pickles(real, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(CELLS["measure"].replace("@@", "-1.0"))
    X, y = real("wine")
    for algorithm in ("mine.py:it", NamedCode("mine.py:it", tmp_path).load(), measure(lambda g: -g.own_count.sum(1))):
        fitted = ReductSelector(algorithm, radius=0.2).fit(X, y)
        assert np.array_equal(pickle.loads(pickle.dumps(fitted)).fit(X, y).attributes_, fitted.attributes_)


def test_a_measure_that_its_relation_cannot_serve_is_a_clear_error(real):
    with pytest.raises(InputError, match=r"fuzzy_dependency cannot be used.*chebyshev"):
        reduce(*real("wine"), lambda X, y, scorer: [scorer([0], measure="fuzzy_dependency")])
    margin = measure(needs="nearest_own")(lambda granules: granules.nearest_own.sum(axis=1))
    with pytest.raises(InputError, match="cannot be used"):
        find_algorithm(margin).resolve({"radius": None})


def test_a_function_is_offered_the_columns_to_keep(real):
    X, y = real("wine")
    assert reduce(X, y, lambda X, y, keep: [keep[0] + 1], keep=["ash"]).attributes == [2, 3]
    assert reduce(X, y, lambda X, y, keep=2: range(keep)).attributes == [0, 1]
    assert reduce(X, y, partial(lambda X, y, seed: [seed], seed=4)).attributes == [4]
