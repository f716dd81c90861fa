import os

os.write(4, b"unfit the Python host is not written yet\n")
