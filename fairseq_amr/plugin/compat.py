"""fairseq saves one checkpoint, then copies it over the best and the last. A kill there would ruin them."""

from fairseq import checkpoint_utils
from fairseq.file_io import PathManager


class _WholeCopies(PathManager):
    @staticmethod
    def copy(src_path: str, dst_path: str, overwrite: bool = False) -> bool:
        if not PathManager.supports_rename(dst_path):
            return PathManager.copy(src_path, dst_path, overwrite)
        draft = f"{dst_path}.tmp"
        if copied := PathManager.copy(src_path, draft, overwrite):
            PathManager.rename(draft, dst_path)
        return copied


checkpoint_utils.PathManager = _WholeCopies
