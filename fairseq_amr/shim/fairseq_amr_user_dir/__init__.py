"""What fairseq's --user-dir imports."""

import fairseq_amr.plugin  # noqa: F401
