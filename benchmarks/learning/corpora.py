"""The corpora, as arguments to make_corpus.py."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Corpus:
    train: str
    unseen: str
    codes: str
    seed: int
    mixed: bool = True
    per_rule: int = 6

    def arguments(self) -> list[str]:
        return [
            *("--train", *self.train.split()),
            *("--unseen", *self.unseen.split()),
            *("--codes", *self.codes.split()),
            *("--seed", str(self.seed), "--per-rule", str(self.per_rule)),
            *["--mixed"] * self.mixed,
        ]


_UNSEEN = """
    networkx==2.4 sphinx==1.8.5 werkzeug==0.16.1 ipython==7.9.0 mpmath==1.2.1 whoosh==2.7.4
    xarray==0.14.1
"""
_DEVELOPMENT = Corpus(
    train="""
        django==2.2.28 sympy==1.5.1 scrapy==1.8.0 nltk==3.6.2 boto==2.49.0 kombu==4.6.11
        streamlink==1.3.1 pymc3==3.8
    """,
    unseen=_UNSEEN,
    codes="""
        E713 SIM910 PIE808 C402 B028 UP004 B011 TRY400 RUF015 C405 E712 C416 PLR1714 UP024 SIM105
        E731 SIM102 RET504 RET505 UP032
    """,
    seed=1,
)
_SECOND = Corpus(
    train=f"{_DEVELOPMENT.train} astroid==2.3.3 docutils==0.16 pylint==2.4.4",
    unseen=f"{_UNSEEN} paramiko==2.7.1",
    codes="""
        E711 C408 C401 C403 C419 UP008 UP015 UP031 SIM118 SIM201 SIM108 SIM103 RSE102 RET501 RET502
        PLR5501 RUF005 B009 PIE790 UP028 B007 SIM300 UP034 PLR0402 UP030
    """,
    seed=2,
    per_rule=5,
)
_THIRD = Corpus(
    train="""
        pygments==2.5.2 docutils==0.16 pylint==2.4.4 django==1.11.29 sympy==1.5.1 nltk==3.6.2
        boto==2.49.0 pelican==4.2.0 mako==1.2.0 seaborn==0.10.0 dask==2.10.1 mrjob==0.7.4
        astroid==2.3.3 tensorlayer==1.11.1 youtube-dl==2020.1.24
    """,
    unseen=f"{_UNSEEN} paramiko==2.7.1 kombu==4.6.11 scrapy==1.8.0 streamlink==1.3.1 pymc3==3.8",
    codes="""
        B006 C400 EM101 F841 FURB110 ISC001 PIE810 PLR1730 PLW0120 PT009 RET503 RET507 RUF021
        RUF046 SIM110 SIM117 T201 UP018 UP025
    """,
    seed=3,
)
# Look only at this one's totals. Once its misses shape the method, it is held out no longer.
_HELD_OUT = replace(
    _THIRD,
    codes="""
        B905 C417 EM103 FLY002 FURB167 ISC003 PLR1711 PLW0108 PT006 PT018 RET506 RUF017 SIM101
        SIM114 SIM905 UP010 UP020
    """,
    seed=4,
)

CORPORA = {
    "development": replace(_DEVELOPMENT, mixed=False),
    "development-mixed": _DEVELOPMENT,
    "second-mixed": _SECOND,
    "third-mixed": _THIRD,
    "held-out-mixed": _HELD_OUT,
}
