"""Folded stacks."""
from fuzzing import PROFILES

COMMANDS = PROFILES


def seeds():
    return [b"main;parse 3\nmain;parse;_Z4readi 2.5\n# more\n#7;;a b 1\r\n",
            b"\xef\xbb\xbfmain;a 10 30\nmain;b 5 0\nmain;c"]
