"""A question audit that is kept as a folder of files, for `geo1000 run`."""
