"""The stored files, which are in a folder or in a bucket."""

from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

from panels.tables.source import Source
from panels.tables.whole_files import PRIVATE, flush_folder, whole_file


class Folder(FileSystemStorage):
    """As in a bucket, a file is whole from the moment that it has a name."""

    def _save(self, name: str, content: File[bytes]) -> str:
        path = Path(self.path(name))
        for folder in reversed([each for each in path.parents if not each.exists()]):
            folder.mkdir(exist_ok=True)
            flush_folder(folder.parent)
        try:
            with whole_file(path, PRIVATE) as file:
                file.writelines(content.chunks())
        except FileExistsError:
            return self._save(self.get_available_name(name), content)
        return name


def stored_file(name: str) -> Source:
    return Source(name, default_storage.size(name), lambda: default_storage.open(name))


def listed(folder: str) -> tuple[list[str], list[str]]:
    """The folders and the files in it. One that was never written to is empty, as in a bucket."""
    try:
        return default_storage.listdir(folder)
    except FileNotFoundError:
        return [], []
