"""The choices that decide a score, as the commands and the Python API both take them."""

from dataclasses import dataclass

from fairseq_amr.errors import InputError


@dataclass(frozen=True)
class Rules:
    """The scoring options. With ``wiki``, links count if the gold graphs have any."""

    official: bool = False
    amr_evaluation: bool = False
    wiki: bool = True
    t_as_d: bool | None = None

    def __post_init__(self) -> None:
        if self.official and self.amr_evaluation:
            raise InputError("--official and --amr-evaluation are two scorers; choose one")

    def check_apply(self, is_ucca: bool) -> None:
        """Refuse a choice for the other kind of graph. UCCA's scores are always the official ones."""
        if is_ucca and (self.amr_evaluation or not self.wiki):
            flag = "--amr-evaluation" if self.amr_evaluation else "--no-wiki"
            raise InputError(f"{flag} does not apply to UCCA graphs")
        if self.t_as_d and not is_ucca:
            raise InputError("--t-as-d does not apply to AMR graphs")
