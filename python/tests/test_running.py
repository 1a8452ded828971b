"""Threads, progress, signals and processes, and the manual's code."""

import _thread
import html
import multiprocessing
import re
import signal
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import relieve

ROOT = Path(__file__).parents[2]
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(2000, 30))
Y = X[:, 0] * X[:, 1] > 0
# MultiSURF would take many seconds on this.
LONG = RANDOM.normal(size=(300_000, 10)), np.arange(300_000) % 2


def scores(n_jobs: int) -> list[float]:
    return list(relieve.MultiSURF(n_jobs=n_jobs).fit(X, Y).feature_importances_)


def test_the_thread_count_changes_no_bit() -> None:
    assert scores(1) == scores(3) == scores(-2)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_work_after_a_fork() -> None:
    before = scores(2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(scores, (2,)).get(timeout=120) == before


def test_another_thread_runs_and_can_interrupt() -> None:
    # A shell starts a background job with Ctrl-C ignored, and Python then sets no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    shares: list[float] = []
    timer = threading.Timer(0.3, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        relieve.MultiSURF(verbose=shares.append).fit(*LONG)
    assert max(shares, default=0) < 0.9
    assert shares == sorted(shares)


def test_a_callback_stops_the_work_by_raising() -> None:
    def refuse(done: float) -> None:
        raise LookupError(done)

    with pytest.raises(LookupError) as stopped:
        relieve.rank(*LONG, "multisurf", verbose=refuse)
    assert stopped.value.args[0] < 1


def test_verbose_prints_the_progress(capsys: pytest.CaptureFixture[str]) -> None:
    relieve.Select(verbose=True).fit(X, Y)
    assert capsys.readouterr().err.endswith("100%\n")


def test_results_become_frames_with_the_names() -> None:
    frame = pd.DataFrame(X[:400, :4], columns=list("abcd"))
    ranking = relieve.rank(frame, Y[:400])
    assert sorted(pl.DataFrame(ranking)["feature"][:2]) == ["a", "b"]
    assert sorted(pd.DataFrame(ranking)["partners"][:2]) == [["a"], ["b"]]
    assert relieve.validate(frame, Y[:400], relieve.ReliefF(), counts=[1, 2]).summary["enough"] == 2
    shared = relieve.mutual_information_matrix(frame.assign(d=frame.a)).to_frame()
    assert shared["d"][0] == shared["a"][0] > 10 * shared["b"][0]
    assert relieve.scale(frame, "zscore") == pytest.approx(
        ((frame - frame.mean()) / frame.std(ddof=0)).values
    )


def test_names_stay_text_in_the_report() -> None:
    frame = pd.DataFrame({"<script>": X[:300, 0], "大小": X[:300, 1], "code": np.round(X[:300, 2]) * 100})
    page = relieve.report(frame, Y[:300], categorical_features=["code"])
    assert "<script>" not in page.html and "&lt;script&gt;" in page.html and "大小" in page.html
    assert html.unescape(page._repr_html_().split('srcdoc="')[1].split('"')[0]) == page.html


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manual(page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(blocks), page, "exec"), {})
