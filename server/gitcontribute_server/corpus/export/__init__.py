"""A snapshot as a data set: which rows, which columns, and the files that hold them."""
