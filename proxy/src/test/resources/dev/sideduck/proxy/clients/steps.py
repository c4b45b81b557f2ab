"""What the Python programs share: their arguments, and a heading before each step's result."""
import sys

PORT, DATABASE, USER, PASSWORD = sys.argv[1:5]


def show(name, step):
    print(f"\n# {name}")
    try:
        result = step()
        for line in [result] if isinstance(result, (str, int, dict, tuple)) else result:
            print(line)
    except Exception as error:
        print("ERROR", type(error).__name__, error)
