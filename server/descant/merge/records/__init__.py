"""What is kept between builds, and how the record that belongs to a project is recognized.

`builds` and `cuts` are the stored forms: their keys, and the order of their lists, must stay
readable. `marks` tells which build a project descends from, and `similarity` whether it is the
same song at all. `actions` reads and writes the files.
"""
