"""A study as files: one format for import, export and the evidence bundle."""

from panels.method.study_format.files import pack_study, study_files
from panels.method.study_format.observations import check_observations
from panels.method.study_format.reading import read_study
from panels.method.study_format.writing import write_study

__all__ = ["check_observations", "pack_study", "read_study", "study_files", "write_study"]
