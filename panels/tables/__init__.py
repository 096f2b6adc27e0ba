"""Files in and out: CSV, TSV, JSON and workbooks, as people save them. No Django."""
